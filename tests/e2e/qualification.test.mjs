import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { after, before, test } from 'node:test';

import { GiB, KiB, MiB, needsRoot, startLab, until } from './support/index.mjs';

const BARE = { fills: 0, trim: false, pause: '0s' };
const TB = 1e12;
const suiteOf = (kind, settings = {}, ...more) => ({ method: BARE, tests: [{ id: kind, kind, ...settings }, ...more] });
const cyclesOf = (run) => run.results[0].metrics.cycles ?? 0;

let lab;
let simulated;

before(async () => {
  lab = await startLab(null);
  const simulate = ['counterfeit', 'bad-blocks', 'forgetful', 'short-lived', 'long-lived'];
  const { drives } = await lab.startAgent({ bench: 'sim', simulate });
  simulated = Object.fromEntries(drives.map((drive) => [drive.path.replace('sim:', ''), drive]));
});
after(() => lab.close());

function patch(file, offset, bytes) {
  const descriptor = fs.openSync(file, 'r+');
  fs.writeSync(descriptor, bytes, 0, bytes.length, offset);
  fs.closeSync(descriptor);
}

const resting = (run) => lab.untilRun(run, ({ waiting }) => waiting?.remaining_s > 0.5);

test('a counterfeit is named with its real size, and damage with its place', async () => {
  const suite = suiteOf('integrity', { passes: 1 });
  const fake = await lab.runSuite(suite, simulated.counterfeit);
  assert.deepEqual([fake.acceptance, fake.results[0].verdicts.integrity], ['fail', 'counterfeit']);
  assert.equal(fake.results[0].metrics.real_capacity_bytes, 64e9);

  const run = await lab.runSuite(suite, simulated['bad-blocks']);
  assert.deepEqual(run.results[0].details.damage, [{ offset_bytes: 140 * GiB, length_bytes: 48 * MiB, kind: 'unreadable' }]);
  assert.match((await lab.cli(['runs', run.id])).stdout, /\.u\./);
  const charts = await lab.api.list(`/results/${run.results[0].id}/charts`);
  assert.ok(charts.some(({ title }) => title.includes('where data is unreadable')));
});

test('a hold shows what a drive forgets', async () => {
  const verdictAfter = async (hold) =>
    (await lab.runSuite(suiteOf('integrity', { hold, region: '20GiB' }), simulated.forgetful)).results[0];
  assert.equal((await verdictAfter('6d')).verdicts.integrity, 'intact');
  const { metrics } = await verdictAfter('14d');
  assert.deepEqual([metrics.corrupt_bytes, metrics.held_s], [3 * GiB, 14 * 86400]);
});

test('a hold outlives restarts, and what changed meanwhile is found to the page', async () => {
  const file = lab.scratchFile('held', 8 * MiB);
  const agent = await lab.startAgent({ bench: 'held', drives: [file] });
  const [run] = await lab.submit(suiteOf('integrity', { hold: '3s' }), agent.drives);
  assert.equal((await resting(run)).results[0].verdicts.integrity, 'undecided');
  await agent.stop('SIGKILL');
  patch(file, MiB + 100, Buffer.from('rot'));
  patch(file, 3 * MiB, fs.readFileSync(file).subarray(5 * MiB, 5 * MiB + 8 * KiB));
  await lab.restartDaemon();
  const again = await agent.restart();
  const [result] = (await lab.finished(run)).results;
  assert.deepEqual(result.details.damage, [
    { offset_bytes: MiB, length_bytes: 4 * KiB, kind: 'corrupt' },
    { offset_bytes: 3 * MiB, length_bytes: 8 * KiB, kind: 'misplaced' },
  ]);
  assert.ok(result.attempt === 1 && result.metrics.held_s >= 3);
  await again.stop();
});

for (const sectorBytes of [512, 4096]) {
  test(`a sound drive with sectors of ${sectorBytes} is not accused through kills`, needsRoot, async () => {
    const bytes = 16 * MiB + sectorBytes;
    const device = lab.loopDevice(`sound-${sectorBytes}`, bytes, { sectorBytes });
    let agent = await lab.startAgent({ bench: `sound-${sectorBytes}`, drives: [device.path] });
    const wear = { id: 'wear', kind: 'endurance', load: 'jesd219', volume: '40MiB' };
    const [run] = await lab.submit(suiteOf('integrity', { passes: 12, hold: '500ms' }, wear), agent.drives);
    for (let kill = 0; kill < 4; kill++) agent = await agent.restart();
    const { results, acceptance } = await lab.finished(run);
    assert.deepEqual(results.map(({ verdicts }) => verdicts), [{ integrity: 'intact' }, { endurance: 'survived' }]);
    assert.deepEqual([results[0].metrics.checked_bytes, acceptance], [bytes, 'pass']);
    await agent.stop();
  });
}

test("another program's write during a hold is not held against the drive", async () => {
  const file = lab.scratchFile('shared', 4 * MiB);
  const agent = await lab.startAgent({ bench: 'shared', drives: [file] });
  const [run] = await lab.submit(suiteOf('integrity', { passes: 1, hold: '1h' }), agent.drives);
  await resting(run);
  patch(file, MiB, Buffer.alloc(4 * KiB, 7));
  const { results } = await lab.untilRun(run, (now) => now.results[0].flags.some(({ code }) => code === 'written-again'));
  assert.equal(results[0].verdicts.integrity, 'undecided');
  assert.notDeepEqual(fs.readFileSync(file).subarray(MiB, MiB + 4 * KiB), Buffer.alloc(4 * KiB, 7));
  await lab.api.post(`/runs/${run.id}/cancel`);
  await agent.stop();
});

test('nor is a file system that was made while no agent watched', async () => {
  const file = lab.scratchFile('shelved', 4 * MiB);
  const agent = await lab.startAgent({ bench: 'shelved', drives: [file] });
  const [run] = await lab.submit(suiteOf('integrity', { passes: 1, hold: '3s' }), agent.drives);
  await resting(run);
  await lab.api.post(`/runs/${run.id}/hold`);
  await agent.stop();
  execFileSync('/sbin/mkfs.ext4', ['-qF', file], { stdio: 'ignore' });
  const consenting = await lab.startAgent({ bench: 'shelved', drives: [file], erase: [file] });
  await lab.api.post(`/runs/${run.id}/resume`);
  const [result] = (await lab.finished(run)).results;
  assert.equal(result.verdicts.integrity, 'intact');
  assert.ok(result.flags.some(({ code }) => code === 'written-again'));
  await consenting.stop();
});

test('an endurance test keeps its drive locked between its jobs, and lets it go at its end', async () => {
  const file = lab.scratchFile('locked', 4 * MiB);
  const isLocked = () => spawnSync('flock', ['--nonblock', file, 'true']).status === 1;
  const agent = await lab.startAgent({ bench: 'locked', drives: [file] });
  const [run] = await lab.submit(suiteOf('endurance', { volume: '8MiB', pause: '3s' }), agent.drives);
  await resting(run);
  await lab.api.post(`/runs/${run.id}/hold`);
  assert.ok(isLocked());
  await lab.api.post(`/runs/${run.id}/resume`);
  await lab.finished(run);
  await until(() => !isLocked(), 'the lock to go');
  await agent.stop();
});

test('endurance ends at its volume exactly, or after its time', async () => {
  const drive = simulated['long-lived'];
  const [byVolume] = (await lab.runSuite(suiteOf('endurance', { volume: '10TiB' }), drive)).results;
  assert.deepEqual([byVolume.metrics.written_bytes, byVolume.metrics.cycles], [10 * 1024 * GiB, 3]);
  const [byTime] = (await lab.runSuite(suiteOf('endurance', { duration: '1d', static: '0B' }), drive)).results;
  assert.equal(byTime.verdicts.endurance, 'survived');
  assert.ok(Math.abs(byTime.details.worked_s - 90000) < 4000, `it worked for ${byTime.details.worked_s} s`);
});

test('a drive that dies is a result, with its wear against its rating', async () => {
  const drive = simulated['short-lived'];
  await lab.api.patch(`/drives/${drive.id}`, { spec: { tbw_bytes: 5 * TB } });
  const run = await lab.runSuite(suiteOf('endurance', {}, { id: 'after', kind: 'integrity' }), drive);
  const [{ id, metrics, verdicts, details }, later] = run.results;
  assert.deepEqual([run.acceptance, verdicts.endurance, later.state], ['fail', 'died', 'skipped']);
  const assertNear = (name, want) => assert.ok(Math.abs(metrics[name] / want - 1) < 0.02, `${name} is ${metrics[name]}`);
  assertNear('write_amplification', 1.1);
  assertNear('written_bytes', (14 * TB) / 1.1);
  assertNear('first_error_bytes', (12 * TB) / 1.1);
  assertNear('projected_life_bytes', (11 * TB) / 1.1);
  assertNear('rated_percent', 1400 / 1.1 / 5);
  assert.match(details.death.last_error, /worn out/);

  const cycles = await lab.api.list(`/results/${id}/cycles?limit=7`);
  assert.deepEqual(cycles.slice(-4).map(({ end }) => end), ['failed', 'failed', 'failed', 'died']);
  assert.equal(cycles.filter(({ bytes_per_s }) => bytes_per_s > 0).length, metrics.cycles);
  const wear = (await lab.api.list(`/results/${id}/charts`)).find(({ title }) => title.endsWith('wear'));
  assert.deepEqual(wear.marks, [{ title: 'Rated endurance', x: 4656.61287 }]);
  const { readings } = await lab.api.get(`/drives/${drive.id}/health`);
  assert.deepEqual([readings[0], readings.at(-1)].map(({ values }) => values.percent_used), [0, 127]);
  assert.match((await lab.cli(['runs', run.id])).stdout, /Wear +0% +127% +worse/);
  assert.match((await lab.cli(['drives', 'health', drive.id])).stdout, /Spare blocks +100% +0% /);
  assert.match(await lab.api.get(`/compare?runs=${run.id}&format=md`), /Media errors/);
});

test('an open-ended run must be confirmed, and has figures while it runs and after a cancel', async () => {
  let agent = await lab.startAgent({ bench: 'open', drives: [lab.scratchFile('open', 4 * MiB)] });
  await lab.api.put('/suites/open', { title: 'Open', ...suiteOf('endurance') });
  const words = ['submit', 'open', agent.drives[0].id, '--nonstandard'];
  assert.match((await lab.cli([...words, '--dry-run'])).stdout, /will destroy the drive/);
  const refusal = await lab.cli(words);
  assert.ok(refusal.code !== 0 && refusal.stderr.includes('--destroy'), refusal.stderr);
  const [run] = JSON.parse((await lab.cli([...words, '--destroy', '--json'])).stdout).items;

  const running = await lab.untilRun(run, (now) => cyclesOf(now) > 1);
  assert.deepEqual([running.results[0].state, running.progress, running.remaining_s], ['running', null, null]);
  assert.ok((await lab.api.list(`/results/${running.results[0].id}/charts`)).some(({ title }) => title.endsWith('speed')));
  const { rows } = await lab.api.get(`/compare?runs=${run.id}`);
  const [cell] = rows.find(({ metric }) => metric === 'written_bytes').cells;
  assert.deepEqual([cell.value > 0, cell.rank, cell.reason], [true, null, 'Still running']);
  agent = await agent.restart('SIGTERM');
  const sofar = cyclesOf(await lab.api.get(`/runs/${run.id}`));
  await lab.untilRun(run, (now) => cyclesOf(now) > sofar);
  await lab.api.post(`/runs/${run.id}/cancel`);
  await until(async () => (await lab.api.get(`/drives/${run.drive}`)).state === 'ready');
  const cancelled = await lab.api.get(`/runs/${run.id}`);
  assert.deepEqual([cancelled.results[0].state, cancelled.results[0].verdicts.endurance], ['done', 'undecided']);
  assert.ok(cyclesOf(cancelled) > sofar);
  await agent.stop();
});

test('a drive that stays away from a live bench has died', async () => {
  const file = lab.scratchFile('vanishing', 4 * MiB);
  const agent = await lab.startAgent({ bench: 'vanishing', drives: [file] });
  const [run] = await lab.submit(suiteOf('endurance', { absence: '1s' }), agent.drives);
  await lab.untilRun(run, (now) => cyclesOf(now) > 0);
  fs.rmSync(file);
  assert.match((await lab.finished(run)).results[0].sentence, /^Died after .* vanished from its bench/);
});
