// Kills either side, cuts connections and fills the data disk while drives are measured. Every sample
// that the agent ever sent must then be stored exactly once. CHAOS_KILLS=200 is the long version.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { BadNetwork, seededRandom } from './support/bad-network.mjs';
import { Lab, MiB, needsRoot, sleep, until } from './support/index.mjs';

const KILLS = Number(process.env.CHAOS_KILLS ?? 12);
const SEED = Number(process.env.CHAOS_SEED ?? 20_260_131);
const NUMBERS_A_SAMPLE = 10;
const SUITE = {
  method: { fills: 0, trim: true, pause: '200ms', region: '4MiB', duration: '1500ms', sample_interval: '100ms' },
  tests: [{ id: 'read', kind: 'io', pattern: 'random', read_percent: 100, block: '64KiB', depth: [1, 2] }],
};

const ask = (lab, sql) => execFileSync('sqlite3', ['-readonly', `${lab.data}/ssdlab.db`, sql], { encoding: 'utf8' }).trim();
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// Each packed number ends in a byte below 128.
const countSamples = ({ samples = '' }) => Buffer.from(samples, 'base64').filter((byte) => byte < 128).length / NUMBERS_A_SAMPLE;

function mountSmallDisk(lab) {
  fs.mkdirSync(lab.data);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', lab.data]);
  lab.onClose(() => execFileSync('umount', [lab.data]));
}

// The log is emptied first, or its own room would hide the full disk for long.
async function fillDiskForAWhile(lab) {
  await lab.restartDaemon('SIGTERM');
  const ballast = `${lab.data}/ballast`;
  assert.throws(() => fs.writeFileSync(ballast, Buffer.alloc(64 * MiB)), { code: 'ENOSPC' });
  await until(async () => (await lab.api.request('PATCH', '/drives/1', { label: `${Math.random()}` })).status === 503);
  await sleep(1500);
  fs.rmSync(ballast);
}

async function keepBusy(lab, drives) {
  const active = await lab.api.list('/runs?state=active');
  const order = { suite: 'chaos', drives: drives.map(({ id }) => id), nonstandard: true };
  if (active.length <= drives.length) await lab.api.request('POST', '/runs', order);
}

async function checkAttempt(lab, id) {
  const { state, metrics } = await lab.api.get(`/results/${id}`);
  const samples = await lab.api.list(`/results/${id}/samples`);
  const times = samples.map((sample) => sample.t_ms);
  assert.deepEqual(times.slice(0, -1), times.slice(0, -1).map((_, index) => (index + 1) * 100), `result ${id}`);
  if (state !== 'done') return;
  assert.ok(times.at(-1) >= 1500, `result ${id} ends at ${times.at(-1)} ms`);
  assert.equal(sum(samples.map((sample) => sample.read_bytes)), metrics.read_bytes);
}

test('no sample is lost or doubled through kills, cut connections and a full disk', needsRoot, async (t) => {
  const random = seededRandom(SEED);
  const lab = new Lab(t);
  mountSmallDisk(lab);
  await lab.startDaemon();
  await lab.api.put('/suites/chaos', SUITE);
  const network = await new BadNetwork(lab, random).open();
  const options = { url: network.url, drives: ['a', 'b'].map((name) => lab.scratchFile(name, 8 * MiB)) };
  let agent = await lab.startAgent(options);
  const { drives } = agent;

  network.faultShare = 0.15;
  for (let kill = 0; kill < KILLS; kill++) {
    await keepBusy(lab, drives);
    await sleep(random() * 2500);
    if (kill % 10 === 5) await fillDiskForAWhile(lab);
    if (random() < 0.3) network.cut();
    if (kill % 3 === 2) agent = await agent.kill().then(() => lab.startAgent({ ...options, wait: false }));
    else await lab.restartDaemon();
  }
  network.faultShare = 0;
  await until(async () => (await lab.api.list('/runs?state=active')).length === 0, 'every run to end');

  const runs = await lab.api.list('/runs');
  for (const { id, state, error } of runs) {
    assert.ok(state === 'done' || /gave up after 3 attempts/.test(error), `run ${id} is ${state}: ${error}`);
    for (const result of (await lab.api.get(`/runs/${id}`)).results) {
      for (const attempt of (await lab.api.get(`/results/${result.id}`)).attempts) await checkAttempt(lab, attempt.id);
    }
  }
  await agent.stop();
  await lab.daemon.stop();
  const sent = sum([...network.records.values()].map(countSamples));
  const done = runs.filter(({ state }) => state === 'done').length;
  t.diagnostic(`${KILLS} kills, ${network.faults} network faults, ${sent} samples, ${done} of ${runs.length} runs done`);
  assert.ok(done > 0 && network.faults > 0);
  assert.equal(Number(ask(lab, 'SELECT sum(count) FROM sample_chunks')), sent);
  assert.equal(ask(lab, 'PRAGMA integrity_check; PRAGMA foreign_key_check'), 'ok');
});
