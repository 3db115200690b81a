// What is measured on finished runs of review-2018, made by simulated drives.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';

import { Api, KiB, until } from '../e2e/support/index.mjs';
import { atMost, median, millisecondsOf, report } from './support/figures.mjs';
import { inEmptyLab, inLab, query, resultOf } from './support/machine.mjs';

export const PROFILES = ['small-cache', 'slow-trim', 'throttling', 'three-phase', 'uneven', 'deep-dips', 'huge-cache', 'two-stage', 'no-cache', 'sawtooth'];
const COMPARED_RUNS = 100;
const REQUESTS = 15;

// For each table of a run, which table's ids each of its columns holds.
const REFERENCES = {
  runs: { id: 'runs' },
  run_facts: { run: 'runs' },
  trials: { id: 'trials', run: 'runs' },
  results: { id: 'results', run: 'runs', trial: 'trials' },
  jobs: { id: 'jobs', trial: 'trials' },
  steps: { id: 'steps', job: 'jobs' },
  sample_chunks: { id: 'sample_chunks', step: 'steps' },
};

export async function runReviews(lab, profiles) {
  const agent = await lab.startAgent({ simulate: profiles });
  const runs = [];
  for (const run of await lab.submit('review-2018', agent.drives)) runs.push(await lab.finished(run));
  await agent.stop();
  return runs;
}

// Copies every row of every run, samples included, while the daemon is stopped.
export async function multiplyRuns(lab, factor) {
  await lab.daemon.stop();
  const statements = ['PRAGMA journal_mode = OFF', 'PRAGMA synchronous = OFF', 'PRAGMA cache_size = -262144'];
  const lastIds = {};
  for (const [table, references] of Object.entries(REFERENCES)) {
    [{ last: lastIds[table] }] = await query(lab, `SELECT max(rowid) AS last FROM ${table}`);
    const columns = (await query(lab, `PRAGMA table_info(${table})`)).map(({ name }) => name);
    for (let copy = 1; copy < factor; copy++) {
      const values = columns.map((name) => (references[name] ? `${name} + ${copy * lastIds[references[name]]}` : name));
      statements.push(`INSERT INTO ${table} SELECT ${values} FROM ${table} WHERE rowid <= ${lastIds[table]}`);
    }
  }
  await query(lab, `.output /dev/null\n${statements.join(';\n')};`);
  await lab.startDaemon();
}

async function measureSize(lab) {
  const [{ runs, samples, packed, whole }] = await query(
    lab,
    `SELECT (SELECT count(*) FROM runs) AS runs, (SELECT sum(count) FROM sample_chunks) AS samples,
       (SELECT sum(pgsize) FROM dbstat WHERE name LIKE 'sample_chunks%') AS packed,
       (SELECT sum(pgsize) FROM dbstat WHERE name NOT LIKE 'trace%') AS whole`,
  );
  report('a run has', samples / runs, 'samples');
  report("their pages in the store, with their index's", packed / samples, 'bytes a sample', atMost(32));
  report('the whole run, with plan, results and histograms', whole / runs / KiB, 'KiB');
  report('the same', whole / samples, 'bytes a sample');
}

// Until the last byte has arrived; the client's parsing is not the daemon's time.
export async function timesOf(lab, path, method = 'GET') {
  const headers = { Authorization: `Bearer ${lab.token('operator')}` };
  const request = async () => {
    const [answer] = await once(http.request(`${lab.url}/api/v1${path}`, { method, headers }).end(), 'response');
    assert.equal(answer.statusCode, 200, path);
    await once(answer.resume(), 'end');
  };
  const times = [];
  for (let turn = 0; turn < REQUESTS; turn++) times.push(await millisecondsOf(request));
  return times;
}

// The compared runs lie all over the store, and each profile is among them equally often.
async function measureReads(lab, stored, series, slack) {
  const ids = Array.from({ length: COMPARED_RUNS }, (_, index) => 1 + (index * stored) / COMPARED_RUNS + (index % PROFILES.length));
  const compare = await timesOf(lab, `/compare?runs=${ids}`);
  const chart = await timesOf(lab, `/results/${series.id}/charts`);
  report(`${stored} runs stored: comparing ${COMPARED_RUNS}, every figure`, compare, 'ms', atMost(100 * slack));
  report(`${stored} runs stored: comparing ${COMPARED_RUNS}, the headline table`, await timesOf(lab, `/compare?runs=${ids}&sections=headline&rows=false`), 'ms');
  report(`${stored} runs stored: the charts of a 2-hour series`, chart, 'ms', atMost(30 * slack));
  return { compare: median(compare), chart: median(chart) };
}

async function measureAnalysis() {
  await inLab(async (lab) => {
    const { drives } = await lab.startAgent({ simulate: ['random-sawtooth'] });
    const run = await lab.runSuite({ tests: [{ id: 'degradation', kind: 'degradation', duration: '2h' }] }, drives[0]);
    report('analysing a 2-hour series again, read and stored', await timesOf(lab, `/runs/${run.id}/analyse`, 'POST'), 'ms', atMost(100));
  });
}

export async function measureStore({ short }) {
  await measureAnalysis();
  await inLab(async (lab) => {
    const [first] = await runReviews(lab, PROFILES);
    const series = first.results.find(({ kind }) => kind === 'degradation');
    await measureSize(lab);
    await multiplyRuns(lab, 100);
    const few = await measureReads(lab, 1000, series, 1);
    if (short) return;
    await multiplyRuns(lab, 10);
    const many = await measureReads(lab, 10_000, series, 2);
    report('ten times the runs: comparing', many.compare / few.compare, 'times as long', atMost(2));
    report('ten times the runs: the charts', many.chart / few.chart, 'times as long', atMost(2));
  });
}

// The planner's own jobs for the fill and the short points, and what each took on a simulated NVMe drive.
async function recordPlan(lab) {
  await runReviews(lab, ['small-cache']);
  const jobs = await query(
    lab,
    `SELECT t.position AS trial, t.outline -> j.position AS outline,
       (SELECT total(report ->> 'elapsed_ns') FROM steps WHERE job = j.id AND step ->> 'name' != 'pause') AS actual_ns
     FROM trials t JOIN jobs j ON j.trial = t.id WHERE t.kind IN ('fill', 'io') ORDER BY j.id`,
  );
  const trials = [];
  for (const { trial, outline, actual_ns } of jobs) (trials[trial] ??= []).push({ ...JSON.parse(outline), actual_ns });
  return trials;
}

export function measureOneSlot() {
  return inLab(async (lab) => {
    const plan = await recordPlan(lab);
    assert.equal(plan.filter((jobs) => jobs.some(({ measures }) => measures)).length, 56);
    const play = (drives) => resultOf(lab.spawn('bench-one-slot', [drives], { input: JSON.stringify(plan) }));
    const [one, eight] = [await play(1), await play(8)];
    report('the fill and 56 short points, one drive', one.seconds / 3600, 'hours');
    report('eight drives', eight.seconds / one.seconds, 'times as long', atMost(1.15));
    report('loads that overlapped, and pauses cut short', eight.overlaps + eight.shortPauses, '', atMost(0));
    report('the most that a pause ran over', eight.longestOverrunS, 's');
  });
}

export function measureDemo({ short }) {
  return inEmptyLab(async (lab) => {
    const began = performance.now();
    const flags = ['--listen', '127.0.0.1:0', ...(short ? ['--simulation-speed', 0] : [])];
    const [, url, token] = await lab.spawn('ssdlab', ['demo', ...flags], { env: { TMPDIR: lab.folder } }).printed(/(http:\S+)\/#token=(\S+)\n/);
    const reviews = () => new Api(url, token).list('/runs?suite=review-2018');
    await until(async () => (await reviews()).every(({ ended_at }) => ended_at), 'the demo', { timeoutMs: 600_000, everyMs: 500 });
    assert.deepEqual((await reviews()).map(({ state }) => state), Array(6).fill('done'));
    report(`review-2018 on six drives, ${short ? 'unpaced' : "at the demo's pace"}`, (performance.now() - began) / 1000, 's', atMost(120));
  });
}
