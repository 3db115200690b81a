import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startLab } from './support/index.mjs';
import { describedDrive, queueRun, ScriptedAgent, SUITE } from './support/scripted-agent.mjs';

test('doubled and reordered records are stored once, also across a restart', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  const order = await agent.prepareAndPause();
  const records = agent.recordsOf(order);
  assert.equal((await agent.report(records.slice(0, 3))).seq, 3);
  assert.equal((await agent.report(records.slice(4))).seq, 3);
  const [{ id }] = (await lab.api.get(`/runs/${run.id}`)).results;
  assert.equal((await lab.api.list(`/results/${id}/samples`)).length, 1);

  await lab.restartDaemon();
  assert.deepEqual(await agent.report(records.slice(1, 5)), { job: order.job, seq: 5, wanted: true });
  await agent.report(records);
  assert.equal((await agent.report(records)).wanted, false);
  const [result] = (await lab.finished(run)).results;
  const samples = await lab.api.list(`/results/${id}/samples?limit=2`);
  assert.deepEqual(samples.map((sample) => [sample.t_ms, sample.read_ios]), [[1000, 100], [2000, 200], [3000, 300]]);
  assert.deepEqual([result.metrics.iops, result.pause_s, result.attempt], [200, 900, 1]);
});

test('a job whose offer was lost is offered again as the same job', async (t) => {
  const { lab, agent } = await queueRun(t);
  const first = await agent.nextJob();
  await lab.restartDaemon();
  assert.equal((await agent.send('poll', {})).status, 409);
  await agent.hello();
  assert.deepEqual(await agent.nextJob(), first);
});

test('a pause that the agent attests as too short gives no figure, and a long one a flag', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  await agent.report(agent.recordsOf(await agent.prepareAndPause(), { pauseNs: 899e9 }));
  const [short] = (await lab.finished(run)).results;
  assert.deepEqual([short.state, short.metrics], ['failed', {}]);
  assert.match(short.reason, /pause was shorter/);

  const [second] = await lab.submit(SUITE, 1);
  await agent.report(agent.recordsOf(await agent.prepareAndPause(), { pauseNs: 1260e9 }));
  const [long] = (await lab.finished(second)).results;
  assert.match(long.flags.find((flag) => flag.code === 'pause-overrun').message, /6 min over/);
});

test('a record that makes no sense fails its run and keeps the samples before it', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  const records = agent.recordsOf(await agent.prepareAndPause());
  records[3].samples = 'gA==';
  assert.equal((await agent.report(records)).wanted, false);
  const failed = await lab.finished(run, 'failed');
  assert.match(failed.error, /bad record: packed samples are damaged/);
  assert.equal((await lab.api.list(`/results/${failed.results[0].id}/samples`)).length, 1);
});

test('a bench cannot report on the job of another', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  const other = new ScriptedAgent(lab, { bench: 'other', drives: [] });
  await other.hello();
  const ack = await other.report([{ job: (await agent.nextJob()).job, seq: 1, type: 'job-end', outcome: 'failed' }]);
  assert.equal(ack.wanted, false);
  assert.equal((await lab.api.get(`/runs/${run.id}`)).state, 'running');
});

test('a name in use goes only to a successor from the same state folder', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  await agent.report(agent.recordsOf(await agent.nextJob()).slice(0, 1));
  const impostor = await new ScriptedAgent(lab, { session: 'second', instance: 'elsewhere' }).hello();
  assert.equal(impostor.status, 409);
  assert.match(impostor.json.detail, /another agent is using the name bench/);

  const successor = new ScriptedAgent(lab, { session: 'third' });
  successor.clockNs += 1e9;
  assert.equal((await successor.hello()).status, 200);
  assert.equal((await agent.hello()).status, 409);
  const [{ id, attempt }] = (await lab.api.get(`/runs/${run.id}`)).results;
  assert.equal(attempt, 2);
  assert.match((await lab.api.get(`/results/${id}`)).attempts[0].reason, /restarted/);
});

test('another protocol version is told both versions', async (t) => {
  const answer = await new ScriptedAgent(await startLab(t)).hello({ protocol: 2 });
  assert.equal(answer.status, 422);
  assert.match(answer.json.detail, /protocol 2 .* speaks 1/);
});

test('a drive keeps its history across benches and firmware, but twins stay apart', async (t) => {
  const lab = await startLab(t);
  const first = new ScriptedAgent(lab, { bench: 'first' });
  await first.hello();
  await first.hello({ drives: [] });
  await new ScriptedAgent(lab, { bench: 'second', drives: [describedDrive('a', { firmware: '2' })] }).hello();
  const { history } = await lab.api.get('/drives/1');
  assert.deepEqual(history.map(({ bench, firmware }) => [bench, firmware]), [['first', '1'], ['second', '2']]);

  await first.hello();
  const drives = await lab.api.list('/drives');
  assert.deepEqual(drives.map(({ bench, state }) => [bench, state]), [['second', 'ready'], ['first', 'ready']]);
});

test('a drive in a bay is admitted only by its own serial', async (t) => {
  const lab = await startLab(t);
  const waiting = describedDrive('a', { state: 'refused', reason: 'it waits in a bay', admittable: true });
  const agent = new ScriptedAgent(lab, { drives: [waiting] });
  await agent.hello();
  assert.equal((await lab.api.request('POST', '/runs', { suite: 'quick', drives: [1], nonstandard: true })).status, 409);
  assert.equal((await lab.api.request('POST', '/drives/1/admit', { serial: 'b' })).status, 422);
  await lab.api.post('/drives/1/admit', { serial: 'a' });
  assert.deepEqual((await agent.poll()).admit, [{ drive: 'a', serial: 'a' }]);
});

test('a cancelled run ends at once, but keeps its drive until the job has stopped', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  const [next] = await lab.submit(SUITE, 1);
  const order = await agent.nextJob();
  assert.equal((await lab.api.post(`/runs/${run.id}/cancel`)).state, 'cancelled');
  const stop = [{ job: order.job, how: 'cancel' }];
  assert.deepEqual(await agent.poll([order]), { start: [], stop, admit: [], release: [] });
  assert.equal((await lab.api.get(`/runs/${next.id}`)).waiting.reason, 'drive');
  assert.equal((await lab.api.request('DELETE', `/runs/${run.id}`)).status, 409);
  await agent.report([{ job: order.job, seq: 1, type: 'job-end', outcome: 'cancelled' }]);
  assert.equal((await agent.nextJob()).run, next.id);
  await lab.api.delete(`/runs/${run.id}`);
});

test('a cancelled run on a bench that is away can be deleted, and its job is stopped on return', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  const order = await agent.nextJob();
  await agent.hello({ leaving: true });
  await lab.api.post(`/runs/${run.id}/cancel`);
  await lab.api.delete(`/runs/${run.id}`);
  assert.equal((await lab.api.request('GET', `/runs/${run.id}`)).status, 404);
  await agent.hello({ jobs: [order.job] });
  assert.deepEqual((await agent.poll([order])).stop, [{ job: order.job, how: 'cancel' }]);
  assert.equal((await agent.report(agent.recordsOf(order))).wanted, false);
});

test('a steady-state job is told to finish once its rounds are steady', async (t) => {
  const lab = await startLab(t);
  const agent = new ScriptedAgent(lab);
  await agent.hello();
  const [run] = await lab.submit({ ...SUITE, tests: [{ id: 'rounds', kind: 'steady-state', test: 'iops' }] }, 1);
  const order = await agent.prepareAndPause();
  const fifthRound = order.steps.findIndex((step) => step.checkpoint);
  const records = agent.recordsOf({ ...order, steps: order.steps.slice(0, fifthRound + 1) });
  await agent.report(records.slice(0, -1));
  assert.deepEqual((await agent.poll([order])).stop, [{ job: order.job, how: 'finish' }]);
  await agent.report(records.slice(-1));
  const { results } = await lab.finished(run);
  assert.deepEqual(new Set(results.map(({ metrics, verdicts }) => `${verdicts.steady} ${metrics.rounds}`)), new Set(['yes 5']));
});

test('the timeline shows the pause as it was, and what is still to come', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  const phases = async () => (await lab.api.list(`/runs/${run.id}/timeline`)).map(({ phase, state }) => `${phase} ${state}`);
  assert.deepEqual(await phases(), ['prepare running', 'pause pending', 'measure pending']);
  await agent.report(agent.recordsOf(await agent.prepareAndPause(), { pauseNs: 901e9 }));
  assert.deepEqual(await phases(), ['prepare done', 'pause done', 'measure done']);
  assert.equal((await lab.api.list(`/runs/${run.id}/timeline`))[1].length_s, 901);
});

test('a correction keeps the computed figure, also through a new analysis', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  await agent.report(agent.recordsOf(await agent.prepareAndPause()));
  const path = `/results/${(await lab.finished(run)).results[0].id}`;
  for (const corrections of [{ iops: { value: 150 } }, { iops: { value: 'fast', note: 'x' } }, { speed: { value: 1, note: 'x' } }]) {
    assert.equal((await lab.api.request('PATCH', path, { corrections })).status, 422);
  }
  await lab.api.patch(path, { corrections: { iops: { value: 150, note: 'A fan was off.' } } });
  await lab.api.post(`/runs/${run.id}/analyse`);
  const { metrics, corrections } = await lab.api.get(path);
  assert.equal(metrics.iops, 150);
  assert.deepEqual(corrections, { iops: { value: 150, computed: 200, note: 'A fan was off.' } });
  assert.equal((await lab.api.patch(path, { corrections: { iops: null } })).metrics.iops, 200);
});

test('a spec sheet merges changes, and a bad one changes nothing', async (t) => {
  const { lab } = await queueRun(t);
  await lab.api.patch('/drives/1', { label: 'Диск', spec: { price: 59.9, currency: 'EUR', tags: ['tlc'], notes: 'x' } });
  for (const spec of [{ price_date: '2026-02-30' }, { colour: 'red' }, { currency: null }, { tbw_bytes: '300TB' }]) {
    assert.equal((await lab.api.request('PATCH', '/drives/1', { label: 'lost', spec })).status, 422);
  }
  const { label, spec } = await lab.api.patch('/drives/1', { spec: { notes: null, heatsink: true } });
  assert.deepEqual({ label, spec }, { label: 'Диск', spec: { price: 59.9, currency: 'EUR', tags: ['tlc'], heatsink: true } });
  assert.equal((await lab.api.list('/drives?search=TLC')).length, 1);
  assert.equal((await lab.api.list('/drives?search=qlc')).length, 0);
});

test('many agents empty their spools at once, and every sample is stored in its order', async (t) => {
  const lab = await startLab(t);
  const ios = Array.from({ length: 600 }, (_, index) => 100 + index);
  const test = { id: 'write', kind: 'io', pattern: 'random', read_percent: 0, block: '4KiB', depth: 1 };
  const spools = [];
  for (let drive = 1; drive <= 20; drive++) {
    const agent = new ScriptedAgent(lab, { bench: `bench-${drive}`, drives: [describedDrive(`key-${drive}`)] });
    await agent.hello();
    const [run] = await lab.submit({ method: { fills: 0, region: '100%' }, tests: [test] }, drive);
    const records = agent.recordsOf(await agent.prepareAndPause(), { ios });
    await agent.report(records.slice(0, 5));
    spools.push({ agent, records, result: run.results[0].id });
  }
  const acks = await Promise.all(spools.map(({ agent, records }) => agent.report(records)));
  assert.deepEqual(acks.map(({ seq }) => seq), spools.map(({ records }) => records.length));
  for (const { result } of spools)
    assert.deepEqual((await lab.api.list(`/results/${result}/samples`)).map(({ read_ios }) => read_ios), ios);
});
