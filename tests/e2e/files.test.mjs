// The tests that work on a file system: files, crystal, and trim-stall by deleting.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { MiB, needsRoot, startLab, until } from './support/index.mjs';

const method = { fills: 0, pause: '0s' };
const FILESYSTEMS = ['ext4', 'xfs', 'btrfs'];
const near = (got, want) => assert.ok(Math.abs(got / want - 1) < 1e-9, `${got} is not ${want}`);
const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

async function startBench(t, bytes, options) {
  const lab = await startLab(t);
  const device = lab.loopDevice('disk', bytes, options).path;
  const agent = await lab.startAgent({ drives: [device] });
  return { lab, device, agent, drive: agent.drives[0] };
}

// The kernel lists a mounted ext4 here, whichever namespace holds it, or none.
const isMounted = (device) => fs.existsSync(`/sys/fs/ext4/${path.basename(device)}`);
const signatures = (device) => execFileSync('wipefs', ['--no-act', '--noheadings', device]).toString();

for (const [filesystem, set] of [['ext4', 'work'], ['xfs', 'program'], ['btrfs', 'iso']]) {
  test(`each kind runs on ${filesystem} and leaves nothing behind`, needsRoot, async (t) => {
    const { lab, device, drive } = await startBench(t, 400 * MiB, { sectorBytes: filesystem === 'xfs' ? 4096 : 512 });
    const tests = [
      { id: 'files', kind: 'files', filesystem, set, size: '12MiB', evict: '8MiB' },
      { id: 'crystal', kind: 'crystal', filesystem, version: 3, size: '4MiB', passes: 1, duration: '100ms' },
      { id: 'trim', kind: 'trim-stall', filesystem, via: 'delete', files: 3, size: '12MiB' },
    ];
    Object.assign(tests[2], { baseline: '1s', duration: '1s', sample_interval: '100ms' });
    const { results } = await lab.runSuite({ method, tests }, drive);
    assert.deepEqual(results.map((result) => result.reason ?? result.state), Array(10).fill('done'));

    const [files, firstRow] = results;
    const samples = await lab.api.list(`/results/${files.id}/samples`);
    for (const step of ['copy', 'archive', 'extract']) {
      const own = samples.filter((sample) => sample.step === step);
      assert.ok(sum(own, 'read_bytes') > 10 * MiB && sum(own, 'write_bytes') > 10 * MiB, `${step} missed the drive`);
      const seconds = sum(own, 'interval_ms') / 1000;
      assert.ok(Math.abs((12 * MiB) / files.metrics[`${step}_bytes_per_s`] - seconds) < 0.005);
      assert.ok(files.metrics[`${step}_cpu_percent`] > 0);
    }
    assert.match(files.details.filesystem.mkfs, filesystem === 'ext4' ? /nodiscard,lazy_itable_init=0/ : / -K/);
    assert.equal(files.details.filesystem.mount_options, 'noatime,nodiscard');
    assert.deepEqual(firstRow.point, { pattern: 'sequential', read_percent: 100, block_bytes: MiB, depth: 1, threads: 1 });
    near(firstRow.metrics.bytes_per_s, firstRow.details.passes_bytes_per_s[0]);
    assert.ok(results.at(-1).details.discarded_bytes > 0);
    assert.equal(signatures(device), '');
  });
}

test("a lab's own folder is held to its hash, and a full drive is named", needsRoot, async (t) => {
  const lab = await startLab(t);
  const file = lab.scratchFile('disk', 32 * MiB);
  const agent = await lab.startAgent({ drives: [file] });
  const makeSet = async (set, count) => {
    const folder = path.join(agent.state, 'sets', set);
    fs.mkdirSync(path.join(folder, 'Überblick'), { recursive: true });
    fs.writeFileSync(path.join(folder, 'empty'), '');
    for (let i = 0; i < count; i++) fs.writeFileSync(path.join(folder, 'Überblick', `a\\ ${i}.txt`), `note ${i}`);
    const { stdout } = await lab.run('ssdlab-agent', ['set', folder]);
    return { id: 'own', kind: 'files', set, size: /size: (\w+)/.exec(stdout)[1], hash: /hash: (\w+)/.exec(stdout)[1] };
  };
  const failure = async (one) =>
    (await lab.finished((await lab.submit({ method, tests: [one] }, agent.drives))[0], 'failed')).error;

  const notes = await makeSet('notes', 5);
  const tooLarge = { id: 'large', kind: 'files', size: '12MiB' };
  const { results } = await lab.runSuite({ method, tests: [notes, tooLarge] }, agent.drives[0]);
  assert.equal(results[0].details.files, 6);
  assert.equal(results[0].definition.hash, notes.hash);
  assert.match(results[1].reason, /needs .* and the drive holds 32 MiB/);

  assert.match(await failure({ ...notes, hash: '0'.repeat(64) }), new RegExp(`its hash is ${notes.hash}`));
  // Each tiny file takes a block, which the plan cannot know.
  assert.match(await failure(await makeSet('crumbs', 4500)), /on the drive.*No space left on device/);
  assert.equal(signatures(file), '');
  await until(() => execFileSync('losetup', ['--associated', file]).length === 0, 'the loop device to go');
});

test('a pause, a kill in mid-copy and a cancel leave no mount', needsRoot, async (t) => {
  const { lab, device, agent, drive } = await startBench(t, 400 * MiB);
  const tests = [{ id: 'files', kind: 'files', set: 'iso', size: '96MiB' }];
  const [run] = await lab.submit({ method: { ...method, pause: '2s' }, tests }, drive);
  const pausing = (now) => now.waiting?.reason === 'pause';
  // The daemon hears of a step too late for that, so the mount itself is watched.
  const untilMounted = () => until(() => isMounted(device), 'the copy', { everyMs: 1 });

  await lab.untilRun(run, pausing);
  await untilMounted();
  assert.equal(spawnSync('findmnt', ['--task', String(agent.pid), '--source', device]).status, 1);
  await agent.kill();
  await until(() => !isMounted(device), 'the kernel to unmount');

  await agent.restart();
  await lab.untilRun(run, (now) => pausing(now) && now.results[0].attempt === 2);
  assert.ok(!isMounted(device));
  await untilMounted();
  await lab.api.post(`/runs/${run.id}/cancel`);
  await lab.finished(run, 'cancelled');
  await until(() => !isMounted(device) && signatures(device) === '', 'the file system to go');
});

for (const filesystem of FILESYSTEMS) {
  test(`after a crash, the ${filesystem} that it left is the agent's own`, needsRoot, async (t) => {
    const { lab, device, agent, drive } = await startBench(t, 400 * MiB);
    const tests = [{ id: 'crystal', kind: 'crystal', filesystem, size: '4MiB', duration: '3s' }];
    const [run] = await lab.submit({ method, tests }, drive);
    const { results } = await lab.untilRun(run, (now) => now.results.length > 0);
    await until(async () => (await lab.api.list(`/results/${results[0].id}/samples`)).length > 0, 'the reads');
    await agent.kill();
    await lab.api.post(`/runs/${run.id}/cancel`);
    assert.match(signatures(device), new RegExp(filesystem));
    await agent.restart();
    const read = { id: 'read', kind: 'io', read_percent: 100, region: '4MiB', duration: '100ms' };
    await lab.finished(run, 'cancelled');
    await until(async () => (await lab.api.get(`/drives/${drive.id}`)).state === 'ready', 'the drive');
    await lab.runSuite({ method, tests: [read] }, drive);
  });
}

test('a simulated drive takes them, and the best pass is set against slower figures', async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ simulate: ['deep-dips'] });
  const tests = [
    { id: 'crystal', kind: 'crystal' },
    { id: 'linear', kind: 'linear-write' },
    { id: 'cache', kind: 'slc-read' },
    { id: 'files', kind: 'files', filesystem: FILESYSTEMS, set: 'program' },
    { id: 'timed', kind: 'io', read_percent: [100, 0] },
  ];
  const { results } = await lab.runSuite({ tests }, agent.drives[0]);
  const [randomRead, sequentialWrite] = results.slice(3);
  const [linear, cache, files] = results.slice(8);
  assert.equal(randomRead.details.passes_bytes_per_s.length, 5);
  near(randomRead.metrics.bytes_per_s, Math.max(...randomRead.details.passes_bytes_per_s));
  near(randomRead.metrics.evicted_ratio, randomRead.metrics.bytes_per_s / cache.metrics.evicted_bytes_per_s);
  near(sequentialWrite.metrics.sustained_ratio, sequentialWrite.metrics.bytes_per_s / linear.metrics.sustained_bytes_per_s);
  near(randomRead.metrics.sustained_ratio, randomRead.metrics.bytes_per_s / results.at(-2).metrics.bytes_per_s);
  assert.equal(results[7].metrics.sustained_ratio, undefined);
  assert.deepEqual((await lab.api.get(`/results/${sequentialWrite.id}`)).metrics, sequentialWrite.metrics);
  assert.equal(files.details.files, 20000);
  assert.ok(files.metrics.copy_bytes_per_s < sequentialWrite.metrics.bytes_per_s);
});

test('a set that is not known is refused with the suite', async (t) => {
  const lab = await startLab(t);
  const answer = await lab.api.request('PUT', '/suites/s', { title: 's', tests: [{ id: 'f', kind: 'files', set: 'wrok' }] });
  assert.equal(answer.status, 422);
  assert.match(answer.json.detail, /"wrok" is not work, iso or program/);
});
