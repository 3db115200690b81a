// Full disks, heavy requests and odd input: the daemon stays up, and says what it refuses.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { Lab, needsRoot, startLab, until } from './support/index.mjs';
import { addScriptedBench, assertProblem, metric, TINY_SUITE } from './support/wire.mjs';
import { unzip } from './support/zip.mjs';

const LONG_READ = { tests: [{ id: 'read', kind: 'io', duration: '1h', sample_interval: '100ms' }] };

async function startOnSmallDisk(t, size) {
  const lab = new Lab(t);
  fs.mkdirSync(lab.data);
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${size}`, 'ssdlab-test', lab.data]);
  lab.onClose(() => execFileSync('umount', [lab.data]));
  await lab.startDaemon();
  return lab;
}

function fillDisk(lab) {
  const ballast = lab.path('data', 'ballast');
  assert.throws(() => fs.writeFileSync(ballast, Buffer.alloc(2 ** 25)), /ENOSPC/);
  return ballast;
}

const untilStore = (lab, state) => until(async () => (await lab.api.get('/store')).state === state, `a store that is ${state}`);

test('a full disk gives 503, and the daemon recovers by itself', needsRoot, async (t) => {
  const lab = await startOnSmallDisk(t, '4m');
  const ballast = fillDisk(lab);

  let count = 0;
  const refusal = await until(async () => {
    const answer = await lab.api.request('POST', '/tokens', { name: `t${++count}`, role: 'viewer' });
    return answer.status !== 201 && answer;
  });
  assertProblem(refusal, 503, /full|space/);
  assert.ok(refusal.headers.has('retry-after'));
  assertProblem(await lab.api.request('GET', '/backup'), 503, /full|space/);
  assertProblem(await lab.api.request('PUT', '/traces/x', Buffer.alloc(2 ** 20)), 503, /upload.*space/);
  assert.equal((await lab.api.list('/audit')).length, count - 1);

  fs.rmSync(ballast);
  await until(
    async () => (await lab.api.request('POST', '/tokens', { name: `t${count}`, role: 'viewer' })).status === 201,
  );
  assert.equal((await lab.api.list('/audit')).length, count);
});

test('on a full disk the daemon starts, warns, cancels, and frees space by deleting', needsRoot, async (t) => {
  const lab = await startOnSmallDisk(t, '16m');
  const agent = await lab.startAgent({ simulate: ['two-stage'] });
  const done = [await lab.runSuite(LONG_READ, 1), await lab.runSuite(LONG_READ, 1)];
  const [held] = await lab.submit(LONG_READ, 1, { hold: true });
  await agent.stop();
  await lab.daemon.stop();
  fillDisk(lab);

  await lab.startDaemon();
  await untilStore(lab, 'full');
  assert.match((await lab.cli(['store'])).stderr, /delete runs or traces/);
  assert.deepEqual(await lab.api.get(`/runs/${done[0].id}`), done[0]);
  assert.equal((await lab.api.post(`/runs/${held.id}/cancel`)).state, 'cancelled');
  for (const run of done) await lab.api.delete(`/runs/${run.id}`);
  await until(async () => (await lab.api.request('PATCH', '/drives/1', { label: 'Again' })).status === 200);
});

test('a queued run that cannot be read fails, and the daemon starts', async (t) => {
  const lab = await startLab(t);
  await addScriptedBench(lab, 'scripted', 2);
  const [damaged, sound] = await lab.submit(TINY_SUITE, [1, 2]);
  await lab.daemon.stop();
  execFileSync('sqlite3', [lab.path('data', 'ssdlab.db'), `UPDATE trials SET outline = '[' WHERE run = ${damaged.id}`]);
  await lab.startDaemon();
  assert.match((await lab.finished(damaged, 'failed')).error, /cannot be taken up again/);
  assert.equal((await lab.api.get(`/runs/${sound.id}`)).state, 'queued');
});

test('a large order is queued whole, and a kill in it leaves all of it or nothing', async (t) => {
  const lab = await startLab(t);
  const { drives } = await addScriptedBench(lab, 'fleet', 40);
  const order = { suite: 'review-2018', drives: drives.map((_, index) => index + 1) };
  const plans = (await lab.api.post('/runs', { ...order, dry_run: true })).items;
  assert.deepEqual(plans.map(({ drive }) => drive), order.drives);
  assert.deepEqual(plans.at(-1).trials, plans[0].trials);

  const commits = () => metric(lab, 'ssdlab_commits_total');
  const before = await commits();
  const cut = lab.api.request('POST', '/runs', order, { 'Idempotency-Key': 'lot' }).catch(() => null);
  await until(async () => (await commits()) > before);
  await lab.restartDaemon();
  await cut;
  assert.ok([0, 40].includes((await lab.api.list('/runs')).length));
  const { items } = await lab.api.post('/runs', order, { 'Idempotency-Key': 'lot' });
  assert.deepEqual(items.map(({ drive }) => drive), order.drives);
  assert.equal((await lab.api.list('/runs')).length, 40);
});

test('absurd numbers and sizes are refused by name', async (t) => {
  const lab = await startLab(t);
  const [run] = (await lab.api.post('/imports?name=a.csv', 'drive,test,value,unit\nOld,Boot,12.5,s\n')).items;
  const [result] = (await lab.api.get(`/runs/${run.id}`)).results;
  const corrections = { [Object.keys(result.metrics)[0]]: { value: 1e-320, note: 'tiny' } };
  assertProblem(await lab.api.request('PATCH', `/results/${result.id}`, { corrections }), 422, /from 1e-12/);
  assertProblem(await lab.api.request('PATCH', '/drives/1', { spec: { price: 1e-320 } }), 422, /price.*from 1e-12/);

  const model = 'M'.repeat(900_000);
  assertProblem(await lab.api.request('POST', '/imports?name=b.csv', `drive,test,value,unit\n${model},Boot,1,s\n`), 422, /bytes|long/);
  const agent = await addScriptedBench(lab);
  assertProblem(await agent.hello({ drives: [{ ...agent.drives[0], model }] }), 422, /"model" may have/);
  const directives = Array.from({ length: 40_000 }, (_, index) => `%TAG !t${index}! x\n`).join('');
  assertProblem(await lab.api.request('PUT', '/suites/tags', `${directives}---\ntests: []\n`), 422, /%TAG/);
});

test('control characters in a name reach no terminal, log or workbook', async (t) => {
  const lab = await startLab(t);
  const odd = /[\u0007\u001b\u009b\u202e]/; // eslint-disable-line no-control-regex
  const agent = await addScriptedBench(lab);
  await agent.hello({ drives: [{ ...agent.drives[0], model: 'A\u001b[2J\u009b1m\u202eB\u0007\ufffeC' }] });
  const [run] = await lab.submit(TINY_SUITE, 1);
  const { job } = await agent.nextJob();
  await agent.report([{ job, seq: 1, type: 'job-end', outcome: 'failed', error: 'bad\u001b[2J\u009b' }]);
  await lab.finished(run, 'failed');
  for (const words of [['drives'], ['drives', '--json'], ['runs', run.id], ['compare', run.id, '--format', 'csv'], ['compare', run.id, '--format', 'md']]) {
    const { code, stdout } = await lab.cli(words);
    assert.equal(code, 0);
    assert.doesNotMatch(stdout, odd, words.join(' '));
  }
  const sheets = Object.values(unzip((await lab.api.request('GET', `/compare?runs=${run.id}&format=xlsx`)).bytes));
  assert.ok(sheets.some((xml) => xml.includes('\ufffdC')));
  assert.ok(!sheets.some((xml) => odd.test(xml) || xml.includes('\ufffe')));
  assert.doesNotMatch((await lab.daemon.stop()).stderr, odd);
});
