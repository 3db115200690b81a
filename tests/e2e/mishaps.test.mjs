import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startLab } from './support/index.mjs';
import { describedDrive, queueRun, ScriptedAgent, SUITE } from './support/scripted-agent.mjs';

function restart(agent) {
  agent.session += '+';
  agent.clockNs += 1e9;
}

test('a drive that went while the daemon was away fails its run', async (t) => {
  const { lab, agent, now } = await queueRun(t);
  await agent.report(agent.recordsOf(await agent.nextJob()));
  await lab.restartDaemon();
  await agent.hello({ drives: [] });
  assert.equal((await now()).error, 'the drive is gone from its bench');
});

test('a drive that is refused just before its job is reported fails its run', async (t) => {
  const { agent, now } = await queueRun(t);
  const order = await agent.nextJob();
  await agent.hello({ jobs: [order.job], drives: [describedDrive('a', { state: 'refused', reason: 'it is mounted' })] });
  assert.equal((await now()).state, 'running');
  await agent.report(agent.recordsOf(order));
  assert.equal((await now()).error, 'the drive is now refused: it is mounted');
});

test('a run waits for a drive that comes back late after a reboot', async (t) => {
  const { lab, agent, now } = await queueRun(t);
  await agent.report(agent.recordsOf(await agent.nextJob()));
  restart(agent);
  await agent.hello({ drives: [] });
  await lab.restartDaemon();
  await agent.hello({ drives: [] });
  assert.equal((await now()).waiting.reason, 'drive');
  await agent.hello();
  await agent.report(agent.recordsOf(await agent.prepareAndPause()));
  const { state, results } = await now();
  assert.deepEqual([state, results[0].attempt], ['done', 2]);
});

test('runs that were planned for another size fail, and do not prepare a part of the drive', async (t) => {
  const { lab, agent, now } = await queueRun(t);
  const [held] = await lab.submit(SUITE, 1, { hold: true });
  const drive = describedDrive('a');
  drive.traits.capacity_bytes *= 2;
  await agent.hello({ drives: [drive] });
  for (const run of [await now(), await lab.api.get(`/runs/${held.id}`)]) {
    assert.match(`${run.error}`, /planned for 1073741824 bytes, and the drive now holds 2147483648/);
  }
});

test('a first job that went to a dead agent costs no attempt', async (t) => {
  const { lab, agent, now } = await queueRun(t);
  const unheard = await agent.nextJob();
  for (let restarts = 0; restarts < 3; restarts++) {
    restart(agent);
    await agent.hello();
  }
  assert.equal((await agent.report(agent.recordsOf(unheard))).wanted, false);
  assert.equal((await now()).state, 'running');
  await agent.report(agent.recordsOf(await agent.prepareAndPause()));
  const { id, state, results } = await now();
  assert.deepEqual([state, results[0].attempt, results[0].pause_s], ['done', 1, 900]);
  assert.equal((await lab.api.list(`/runs/${id}/timeline`)).length, 3);
});

test('a wait before the next preparation is not taken for a pause that ran over', async (t) => {
  const lab = await startLab(t);
  const agent = new ScriptedAgent(lab);
  await agent.hello();
  await lab.api.put('/traces/one', 'fio version 2 iolog\ndisk add\ndisk open\ndisk read 0 4096\n');
  const tests = [{ id: 'replay', kind: 'replay', trace: ['one', 'app-calc'] }];
  const [run] = await lab.submit({ ...SUITE, tests }, 1);
  for (const waitedNs of [0, 3600e9]) {
    await agent.report(agent.recordsOf(await agent.nextJob(), { pauseNs: waitedNs }));
    agent.clockNs += 900e9;
    await agent.report(agent.recordsOf(await agent.nextJob()));
  }
  const [first] = (await lab.finished(run)).results;
  assert.deepEqual([first.pause_s, first.flags], [900, []]);
});

test("a controller reset costs an attempt, and stays on the next one's result", async (t) => {
  const { lab, agent, run, now } = await queueRun(t);
  const records = agent.recordsOf(await agent.prepareAndPause());
  const flags = [{ code: 'controller-reset', message: 'The kernel said: "resetting link".' }];
  Object.assign(records.at(-1), { outcome: 'spoiled', error: 'it was reset', flags });
  await agent.report(records);
  await agent.report(agent.recordsOf(await agent.prepareAndPause()));
  const [result] = (await now()).results;
  assert.deepEqual([result.state, result.attempt], ['done', 2]);
  assert.deepEqual(result.flags.map(({ message }) => message), [`${flags[0].message} What was measured then is left out.`]);
  assert.deepEqual((await lab.api.get(`/compare?runs=${run.id}`)).rows[0].cells[0].flags, ['controller-reset']);
});

test('sequential results of an agent that left merging on say so in comparisons', async (t) => {
  const lab = await startLab(t);
  const agent = new ScriptedAgent(lab);
  await agent.hello();
  const tests = [{ ...SUITE.tests[0], pattern: ['sequential', 'random'], depth: [1, 32], share_preparation: true }];
  for (const drive of [{}, { request_merging: 'off' }]) {
    const [run] = await lab.submit({ ...SUITE, tests }, 1);
    const opening = agent.recordsOf(await agent.nextJob());
    opening[0].drive = drive;
    await agent.report(opening);
    while ((await lab.api.get(`/runs/${run.id}`)).state !== 'done') {
      agent.clockNs += 900e9;
      await agent.report(agent.recordsOf(await agent.nextJob()));
    }
  }
  const rows = (await lab.api.get('/compare?runs=1,2')).rows.filter(({ metric }) => metric === 'iops');
  const doubted = rows.flatMap(({ point, cells }) =>
    cells.flatMap(({ flags = [] }, column) => (flags.includes('maybe-merged') ? [[point.pattern, point.depth, column]] : [])),
  );
  assert.deepEqual(doubted, [['sequential', 32, 0]]);
});
