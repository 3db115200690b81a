// The two promises, tried with the last release's own programs. The tests follow one lab through its upgrade.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { assertSamplesWhole, READS, shortSuite, untilMeasuring } from './support/agent-suites.mjs';
import { Lab, MiB } from './support/index.mjs';
import { assertHolds, assertKeepsShape, buildRelease, LAST_RELEASE, needsRelease } from './support/releases.mjs';

const TRACE = 'fio version 2 iolog\ndisk add\ndisk open\ndisk read 0 4096\ndisk write 8192 65536\ndisk close\n';
const EVERY_KIND = {
  method: { region: '1GiB', duration: '3s', fills: 0 },
  tests: [
    { id: 'read', kind: 'io', depth: [1, 4] },
    { id: 'linear', kind: 'linear-write', sample_interval: '2s' },
    { id: 'wear', kind: 'degradation', duration: '10m', idle: '1m', probe: '10s' },
    { id: 'boost', kind: 'slc-read' },
    { id: 'trim', kind: 'trim-stall' },
    { id: 'heat', kind: 'thermal', duration: '1m' },
    { id: 'burst', kind: 'crystal', passes: 1 },
    { id: 'files', kind: 'files', size: '64MiB' },
    { id: 'trace', kind: 'replay', trace: 'own' },
    { id: 'steady', kind: 'steady-state', test: 'latency' },
  ],
};
const STORED = ['/suites/every-kind', '/traces/own', '/imports/1/original', '/results/1/samples', '/results/3/samples'];
const READ_ANEW = ['/runs/1', '/runs/2', '/runs/1/timeline', '/drives', '/benches', '/results/3', '/comparisons/kept'];
const COMPARISON = '/compare?runs=1';
const CHARTS = '/compare/charts?runs=1';

const figuresOf = (run) => run.results.map(({ metrics, verdicts }) => ({ metrics, verdicts }));

describe(`a lab of release ${LAST_RELEASE}`, needsRelease(LAST_RELEASE), () => {
  const lab = new Lab(null);
  const answers = {};
  let released, simulated, oldRun, spooled;

  const startRealBench = (options) => lab.startAgent({ bench: 'real', drives: [lab.path('disk')], ...options });

  async function fillStore() {
    await lab.api.put('/traces/own', TRACE);
    await lab.api.put('/suites/every-kind', { title: 'Every kind', ...EVERY_KIND });
    oldRun = await lab.runSuite('every-kind', simulated);
    await lab.api.post('/imports?name=old.csv', 'drive,test,value,unit\nOld,Boot,12.5,s\n');
    await lab.api.put('/comparisons/kept', { runs: [oldRun.id] });
    for (const path of [...STORED, ...READ_ANEW, COMPARISON, CHARTS]) answers[path] = await lab.api.get(path);
  }

  // The measurement ends while the daemon is away, so that most of it is in the spool alone.
  async function fillSpool() {
    lab.scratchFile('disk', 64 * MiB);
    const agent = await startRealBench(released);
    [spooled] = await lab.submit(shortSuite([READS], { duration: '3s' }), agent.drives[0]);
    await untilMeasuring(lab, spooled);
    await lab.daemon.kill();
    const [, job] = [...agent.stderr.matchAll(/job (\d+) of run/g)].at(-1);
    await agent.printed(new RegExp(`job ${job} (is )?done`));
    await agent.kill();
  }

  before(async () => {
    released = { build: buildRelease(LAST_RELEASE) };
    await lab.startDaemon(released);
    [simulated] = (await lab.startAgent({ simulate: ['two-stage'], ...released })).drives;
    await fillStore();
    await fillSpool();
    await lab.startDaemon({});
  });
  after(() => lab.close());

  it("has its store opened whole by today's daemon", async () => {
    for (const path of STORED) assertHolds(await lab.api.get(path), answers[path], path);
    for (const path of READ_ANEW) assertKeepsShape(await lab.api.get(path), answers[path], path);
    assertHolds(figuresOf(await lab.api.get('/runs/1')), figuresOf(oldRun), 'the figures');
  });

  it('has the rows, tables and charts of its comparisons under their names', async () => {
    const [today, then] = [await lab.api.get(COMPARISON), answers[COMPARISON]];
    assertKeepsShape({ ...today, sections: null, rows: today.rows.slice(0, 1) }, then, COMPARISON);
    const names = ({ rows, sections }, charts) => [
      ...rows.map(({ test, metric, point }) => `row ${test} ${metric} ${JSON.stringify(point)}`),
      ...sections.flatMap(({ id, tables }) => [`section ${id}`, ...tables.map((table) => `table ${table.id}`)]),
      ...charts.items.map(({ id }) => `chart ${id}`),
    ];
    const kept = new Set(names(today, await lab.api.get(CHARTS)));
    assert.deepEqual(names(then, answers[CHARTS]).filter((name) => !kept.has(name)), []);
  });

  it("has its spool delivered by today's agent", async () => {
    await startRealBench();
    const [result] = (await lab.finished(spooled)).results;
    assert.equal(result.attempt, 1);
    assert.ok((await assertSamplesWhole(lab, result)).length >= 30);
  });

  it("has its agent run every kind of test for today's daemon", async () => {
    const run = await lab.runSuite('every-kind', simulated);
    const states = ({ results }) => results.map(({ test, state }) => [test, state]);
    assert.deepEqual(states(run), states(oldRun));
  });

  it('has its results ranked beside new ones', async () => {
    const { drives } = await lab.startAgent({ bench: 'new', simulate: ['two-stage'] });
    const run = await lab.runSuite('every-kind', drives[0]);
    const { rows } = await lab.api.get(`/compare?runs=${oldRun.id},${run.id}`);
    const shared = rows.filter(({ cells }) => cells.every(({ value }) => typeof value === 'number'));
    assert.deepEqual([...new Set(shared.map(({ test }) => test))], EVERY_KIND.tests.map(({ id }) => id));
    for (const { test, metric, cells } of shared) assert.ok(cells.every(({ comparable }) => comparable), `${test} ${metric}`);
    assert.deepEqual(shared.find(({ metric }) => metric === 'iops').cells.map(({ rank }) => rank > 0), [true, true]);
  });

  it("has its commands answered by today's daemon", async () => {
    const suite = lab.writeFile('small.json', JSON.stringify({ title: 'Small', ...shortSuite([READS]) }));
    const prices = lab.writeFile('times.csv', 'drive,test,value,unit\nOlder,Boot,14,s\n');
    for (const [words, expected] of [
      [['drives'], /two-stage/i],
      [['benches'], /real/],
      [['drives', 'label', simulated.id, 'Диск'], /Диск/],
      [['suites', 'add', 'small', suite], /small/],
      [['submit', 'small', simulated.id, '--nonstandard', '--dry-run'], /Диск/],
      [['submit', 'small', simulated.id, '--nonstandard', '--watch'], /done/],
      [['runs', oldRun.id], /IOPS/],
      [['compare', oldRun.id], /Headline figures/],
      [['compare', '--name', 'kept', '--format', 'csv'], /slc_bytes/],
      [['compare', oldRun.id, '--chart', 'read'], /<svg/],
      [['import', prices], /run/i],
      [['analyse', oldRun.id], /./],
      [['traces'], /own/],
      [['audit'], /suite/],
      [['backup', lab.path('copy.db')], /copy\.db/],
    ]) {
      const { code, stdout, stderr } = await lab.cli(words, released);
      assert.equal(code, 0, `${words.join(' ')}: ${stderr}`);
      assert.match(stdout + stderr, expected, words.join(' '));
    }
  });
});
