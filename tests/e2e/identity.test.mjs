// Drives and benches that look like others, and what a restart of the daemon must not forget.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { startLab, until } from './support/index.mjs';
import { queueRun, ScriptedAgent, SUITE } from './support/scripted-agent.mjs';
import { assertProblem, TINY_SUITE } from './support/wire.mjs';

// A run is under way on the first bench, and after a restart another announces its drive first.
async function contestDrive(t) {
  const { lab, agent, now } = await queueRun(t);
  const job = await agent.nextJob();
  const [queued] = await lab.submit(SUITE, 1);
  await lab.restartDaemon();
  const rival = new ScriptedAgent(lab, { bench: 'rival' });
  await rival.hello();
  const places = async () => (await lab.api.list('/drives')).map(({ bench, may_be }) => [bench, may_be]);
  assert.deepEqual(await places(), [
    ['bench', null],
    ['rival', 1],
  ]);
  assert.equal((await now()).state, 'running');
  assert.equal((await lab.api.get(`/runs/${queued.id}`)).state, 'queued');
  const askAgain = async () => {
    assert.equal((await rival.send('poll', {})).status, 409);
    await rival.hello();
  };
  return { lab, agent, rival, job, queued, now, places, askAgain };
}

test('a drive with work stays, and its twin is a drive of its own once both are seen', async (t) => {
  const { lab, agent, job, now, places, askAgain } = await contestDrive(t);
  await agent.hello({ jobs: [job.job] });
  await askAgain();
  assert.deepEqual((await places())[1], ['rival', null]);
  assert.equal((await now()).state, 'running');
  assertProblem(await lab.api.request('POST', '/drives/1/move', { bench: 'rival' }), 409, /no drive that may be/);
});

test('a drive with work moves once its bench has let it go', async (t) => {
  const { agent, rival, job, queued, places, askAgain } = await contestDrive(t);
  await agent.hello({ jobs: [job.job], drives: [] });
  await askAgain();
  assert.deepEqual(await places(), [['rival', null]]);
  assert.equal((await rival.nextJob()).run, queued.id);
});

test('a drive with work moves when an operator says so', async (t) => {
  const { lab, now, places, askAgain } = await contestDrive(t);
  await lab.api.post('/drives/1/move', { bench: 'rival' });
  await askAgain();
  assert.deepEqual(await places(), [['rival', null]]);
  assert.match((await now()).error, /moved to another bench/);
});

test('a run that is cancelled before its bench is back releases its drive', async (t) => {
  const { lab, agent, run } = await queueRun(t);
  await agent.report(agent.recordsOf(await agent.nextJob()));
  await lab.restartDaemon();
  await lab.api.post(`/runs/${run.id}/cancel`);
  await agent.hello();
  assert.deepEqual((await agent.poll()).release, [{ drive: 'a' }]);
});

test('without a trim, a retry fills the drive again', async (t) => {
  const lab = await startLab(t);
  const agent = new ScriptedAgent(lab);
  await agent.hello();
  await lab.submit({ ...SUITE, method: { ...SUITE.method, fills: 1, trim: false } }, 1);
  await agent.report(agent.recordsOf(await agent.nextJob()));
  const first = await agent.nextJob();
  await agent.report([{ job: first.job, seq: 1, type: 'job-end', outcome: 'spoiled', error: 'dd' }]);
  const names = ({ steps }) => steps.map(({ name }) => name);
  assert.deepEqual(names(await agent.nextJob()), ['fill', ...names(first)]);

  const [drive] = agent.drives;
  assertProblem(await agent.hello({ drives: [{ ...drive, model: 'x'.repeat(9e5) }] }), 422, /"model" may have 256/);
});

test('an agent on a copy of the state folder leaves the bench to the first', async (t) => {
  const lab = await startLab(t);
  const first = await lab.startAgent({ simulate: ['no-cache'] });
  fs.cpSync(first.state, lab.path('copy'), { recursive: true });
  const words = ['run', '--daemon', lab.url, '--token-file', lab.tokenFile('agent'), '--state', lab.path('copy')];
  const second = lab.spawn('ssdlab-agent', [...words, '--bench', 'bench', '--simulate', 'sawtooth']);
  await until(() => /another agent is using the name/.test(second.stderr));
  assert.equal((await lab.runSuite(TINY_SUITE, first.drives[0])).results[0].attempt, 1);
});
