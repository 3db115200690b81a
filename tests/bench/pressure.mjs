// The daemon's memory, and how soon it answers others, under heavy requests and very long tests.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';

import { sleep, until } from '../e2e/support/index.mjs';
import { describedDrive, packedSample, ScriptedAgent, SUITE } from '../e2e/support/scripted-agent.mjs';
import { multiplyRuns, PROFILES, runReviews } from './runs.mjs';
import { atMost, millisecondsOf, percentile, report } from './support/figures.mjs';
import { inLab, peakResidentMiB } from './support/machine.mjs';

const COMPARED_RUNS = 200;
const ARTICLE_RUNS = 30;
const ORDERED_DRIVES = 500;
const range = (first, count) => Array.from({ length: count }, (_, index) => first + index);

// Reads the answer to its end and keeps none of it.
async function drain(lab, method, path, body) {
  const headers = { Authorization: `Bearer ${lab.token('operator')}` };
  const request = http.request(`${lab.url}/api/v1${path}`, { method, headers });
  const [answer] = await once(request.end(body && JSON.stringify(body)), 'response');
  assert.ok(answer.statusCode < 300, `${path.slice(0, 40)} answered ${answer.statusCode}`);
  await once(answer.resume(), 'end');
}

// An agent in mid-measurement. Each call of what this gives sends it a sample, and waits for the acknowledgement.
async function startSampling(lab, bench) {
  const agent = new ScriptedAgent(lab, { bench, drives: [describedDrive(bench)] });
  await agent.hello();
  await lab.submit({ ...SUITE, method: { ...SUITE.method, duration: '48h' } }, await lab.api.list(`/drives?bench=${bench}`));
  const records = agent.recordsOf(await agent.prepareAndPause());
  const opening = records.slice(0, records.findIndex(({ type }) => type === 'samples'));
  const { job, step } = opening.at(-1);
  await agent.report(opening);
  let count = 0;
  return async () => {
    const seq = opening.length + ++count;
    const ack = await agent.report([{ job, seq, type: 'samples', step, samples: packedSample(count, 100) }]);
    assert.equal(ack.seq, seq);
  };
}

// How long each acknowledgement and each small read took while the work went on.
async function probeDuring(lab, sendSample, work) {
  const times = [];
  let working = true;
  const done = work.finally(() => (working = false));
  done.catch(() => {});
  do {
    times.push(await millisecondsOf(sendSample), await millisecondsOf(() => lab.api.get('/benches')));
    await sleep(20);
  } while (working);
  await done;
  return times;
}

export function measureHeavyRequests({ short }) {
  return inLab(async (lab) => {
    await runReviews(lab, PROFILES);
    await multiplyRuns(lab, COMPARED_RUNS / PROFILES.length);
    const fleet = new ScriptedAgent(lab, { bench: 'fleet', drives: range(1, ORDERED_DRIVES).map((key) => describedDrive(`fleet-${key}`)) });
    await fleet.hello();
    const order = { suite: 'pts-client', drives: range(PROFILES.length + 1, ORDERED_DRIVES), nonstandard: true };
    const compare = (format, runs = COMPARED_RUNS) => ['GET', `/compare?runs=${range(1, runs)}&points=20000&format=${format}`];
    const alone = {
      workbook: compare('xlsx'),
      page: compare('html'),
      article: compare('zip', ARTICLE_RUNS),
      figures: compare('json'),
      charts: ['GET', `/compare/charts?runs=${range(1, COMPARED_RUNS)}&points=20000`],
      'dry run': ['POST', '/runs', { ...order, dry_run: true }],
      order: ['POST', '/runs', order],
      backup: ['GET', '/backup'],
    };
    const cases = Object.entries(alone).map(([name, request]) => [name, [request]]);
    cases.push(['those eight at once', Object.values(alone)], ['eight workbooks at once', Array(8).fill(alone.workbook)]);
    for (const [index, [name, requests]] of (short ? cases.slice(-2, -1) : cases).entries()) {
      await lab.restartDaemon('SIGTERM');
      const sendSample = await startSampling(lab, `probe-${index}`);
      const began = performance.now();
      const times = await probeDuring(lab, sendSample, Promise.all(requests.map((request) => drain(lab, ...request))));
      report(`${name}: answered in`, (performance.now() - began) / 1000, 's');
      report(`${name}: the daemon's peak memory`, peakResidentMiB(lab.daemon), 'MiB', atMost(256));
      report(`${name}: 99% of acknowledgements and small reads in`, percentile(times, 0.99), 'ms', atMost(250));
    }
  });
}

// One trial, with a step of 48 hours for each depth.
function runLongTest(name, depth, target) {
  return inLab(async (lab) => {
    const { drives } = await lab.startAgent({ simulate: ['no-cache'] });
    const sendSample = await startSampling(lab, 'probe');
    const work = async () => {
      const test = { id: 'read', kind: 'io', depth, share_preparation: true, duration: '48h', sample_interval: '100ms' };
      const [{ id }] = await lab.submit({ tests: [test] }, drives);
      await until(async () => (await lab.api.get(`/runs/${id}`)).ended_at, 'the long test', { timeoutMs: 900_000, everyMs: 500 });
      const [result] = (await lab.finished(id)).results;
      await drain(lab, 'POST', `/runs/${id}/analyse`);
      await drain(lab, 'GET', `/results/${result.id}/charts`);
      await drain(lab, 'GET', `/runs/${id}/samples.csv`);
    };
    const times = await probeDuring(lab, sendSample, work());
    const peakMiB = peakResidentMiB(lab.daemon);
    report(`${name}: the daemon's peak memory`, peakMiB, 'MiB', target);
    report(`${name}: 99% of acknowledgements and small reads in`, percentile(times, 0.99), 'ms', atMost(250));
    return peakMiB;
  });
}

export async function measureLongTest({ short }) {
  const peakMiB = await runLongTest('1.7 million samples', 1, atMost(96));
  if (short) return;
  report('ten times the samples', (await runLongTest('17 million samples', range(1, 10))) / peakMiB, 'times the memory', atMost(2));
}
