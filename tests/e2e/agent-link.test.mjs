// The agent through outages, crashes and mistakes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { assertSamplesWhole, READS, shortSuite, untilMeasuring } from './support/agent-suites.mjs';
import { MiB, startLab, until } from './support/index.mjs';

async function labWithDrive(t, options) {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ drives: [lab.scratchFile('disk', 16 * MiB)], ...options });
  return { lab, agent, drive: agent.drives[0] };
}

function spoolOf(agent) {
  const folder = path.join(agent.state, 'spool');
  return fs.readdirSync(folder).map((name) => path.join(folder, name));
}

const runFlags = (lab, state) => ['run', '--daemon', lab.url, '--token-file', lab.tokenFile('agent'), '--state', state];

test('a measurement outlasts the daemon and then the agent, and loses no sample', async (t) => {
  const { lab, agent, drive } = await labWithDrive(t);
  const [run] = await lab.submit(shortSuite([READS], { duration: '4s' }), drive);
  await untilMeasuring(lab, run);
  await lab.restartDaemon();
  await lab.daemon.kill();
  await until(() => fs.readFileSync(spoolOf(agent)[0], 'utf8').includes('"job-end"'), 'the measurement to end');
  await agent.kill();

  await lab.startDaemon();
  const successor = await agent.restart();
  const [result] = (await lab.finished(run)).results;
  assert.equal(result.attempt, 1);
  assert.ok((await assertSamplesWhole(lab, result)).length >= 40);
  await until(() => spoolOf(successor).length === 0, 'the spool to empty');
});

for (const signal of ['SIGKILL', 'SIGTERM']) {
  test(`after ${signal} the interrupted test starts again, and the finished one stays`, async (t) => {
    const { lab, agent, drive } = await labWithDrive(t);
    const [run] = await lab.submit(shortSuite([READS, { ...READS, id: 'long', duration: '3s' }]), drive);
    await untilMeasuring(lab, run, 1);
    const { code } = await agent.stop(signal);
    if (signal === 'SIGTERM') {
      assert.equal(code, 0);
      assert.deepEqual(spoolOf(agent), []);
      assert.equal((await lab.api.get(`/drives/${drive.id}`)).state, 'offline');
    }

    await agent.restart();
    const { results } = await lab.finished(run);
    assert.deepEqual(results.map((result) => result.attempt), [1, 2]);
    await assertSamplesWhole(lab, results[1]);
  });
}

test('a cancelled job stops, and its drive takes the next run', async (t) => {
  const { lab, agent, drive } = await labWithDrive(t);
  const [run] = await lab.submit(shortSuite([READS], { duration: '1h' }), drive);
  await untilMeasuring(lab, run);
  await lab.api.post(`/runs/${run.id}/cancel`);
  await lab.runSuite(shortSuite([READS]), drive);
  assert.match(agent.stderr, /job \d+ cancelled/);
});

test('a run that is cancelled in its pause unlocks its drive', async (t) => {
  const { lab, drive } = await labWithDrive(t);
  const isLocked = () => spawnSync('flock', ['--nonblock', drive.path, 'true']).status === 1;
  const [run] = await lab.submit(shortSuite([READS], { pause: '1h' }), drive);
  await lab.untilRun(run, ({ waiting }) => waiting?.reason === 'pause');
  assert.ok(isLocked());
  await lab.api.post(`/runs/${run.id}/cancel`);
  await until(() => !isLocked(), 'the lock to go');
});

test('at the limit of the spool a job stops, and its test starts again', async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ simulate: ['no-cache'], flags: ['--simulation-speed', 20, '--spool-limit', '16KiB'] });
  const [run] = await lab.submit(shortSuite([READS], { fills: 0, duration: '10h' }), agent.drives[0]);
  await untilMeasuring(lab, run);
  await lab.daemon.kill();
  await agent.printed(/interrupted: the agent's spool reached its limit of 16 KiB/);
  await lab.startDaemon();
  // So small a spool may still be full when the next job comes, which then starts once more.
  await lab.untilRun(run, ({ results }) => results[0].attempt >= 2);
});

test('a second agent gets neither the name nor the state folder of the first', async (t) => {
  const { lab, agent, drive } = await labWithDrive(t);
  const twinFile = lab.scratchFile('twin', 16 * MiB);
  const twinFlags = ['--bench', 'bench', '--drive', twinFile];
  const twin = lab.spawn('ssdlab-agent', [...runFlags(lab, lab.path('twin-state')), ...twinFlags]);
  const squatter = lab.run('ssdlab-agent', [...runFlags(lab, agent.state), ...twinFlags]);
  await twin.printed(/another agent is using the name bench/);
  await lab.runSuite(shortSuite([READS]), drive);
  assert.doesNotMatch(twin.stderr, /job \d+/);
  assert.equal(twin.stderr.match(/another agent/g).length, 1);
  assert.match((await squatter).stderr, /another agent is using the state folder/);

  await agent.stop();
  await twin.printed(/bench bench is connected/);
});

test('mistakes in the flags are named', async (t) => {
  const lab = await startLab(t);
  const simulated = ['--bench', 'b', '--simulate', 'no-cache'];
  const flags = runFlags(lab, lab.path('state'));
  const mistakes = [
    [['fly'], /no command "fly"/],
    [['run'], /--daemon/],
    [[...flags, '--bench', 'b'], /give --drive, --bay or --simulate/],
    [[...flags, '--bench', 'a/b', '--simulate', 'no-cache'], /a bench's name/],
    [[...flags, ...simulated, '--spool-limit', '100'], /--spool-limit/],
    [[...flags, ...simulated, '--ca-file', lab.path('absent')], /--ca-file: cannot read/],
    [[...flags.map((word) => (word === lab.url ? '127.0.0.1' : word)), ...simulated], /must start with http/],
  ];
  for (const [words, message] of mistakes) {
    const { code, stderr } = await lab.run('ssdlab-agent', words);
    assert.notEqual(code, 0);
    assert.match(stderr, message);
  }
  assert.match((await lab.run('ssdlab-agent', ['--version'])).stdout, /^ssdlab-agent \d+\.\d+\.\d+\n$/);

  const asViewer = flags.map((word) => (word === lab.tokenFile('agent') ? lab.tokenFile('viewer') : word));
  await lab.spawn('ssdlab-agent', [...asViewer, ...simulated]).printed(/warning .*token.*trying again/);
});
