// Workloads from suite to report, and a drive that returns wrong data. The tests share one lab.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

import { assertSamplesWhole, READS, shortSuite } from './support/agent-suites.mjs';
import { MiB, needsRoot, startLab } from './support/index.mjs';
import { ScriptedAgent } from './support/scripted-agent.mjs';
import { assertProblem } from './support/wire.mjs';

const workload = (streams, more = {}) => ({ id: 'work', kind: 'workload', duration: '500ms', sample_interval: '100ms', streams, ...more });
const isPausing = ({ waiting }) => waiting?.reason === 'pause';
const codesOf = (result) => result.flags.map(({ code }) => code);

test('workloads', async (t) => {
  const lab = await startLab(t);

  await t.test('each stream on a file has its own samples and figures', async () => {
    const agent = await lab.startAgent({ bench: 'files', drives: [lab.scratchFile('disk', 24 * MiB)] });
    const streams = [
      { name: 'queries', block: { '4KiB': '70%', '16KiB': '30%' }, depth: 8, rate: '400iops' },
      { name: 'log', pattern: 'sequential', read_percent: 0, block: '64KiB', offset: '16MiB', volume: '1MiB', flush_every: 8, duration: '1m' },
    ];
    const { results } = await lab.runSuite(shortSuite([workload(streams)], { fills: 0 }), agent.drives[0]);
    const [queries, log] = results;
    assert.deepEqual(results.map(({ point }) => point.stream), ['queries', 'log']);
    for (const result of results) await assertSamplesWhole(lab, result);
    assert.ok(queries.metrics.response_mean_ns >= queries.metrics.latency_mean_ns / 2);
    assert.equal(queries.metrics.write_bytes, 0);
    assert.equal(log.metrics.write_bytes, MiB);
    assert.ok(log.metrics.flush_latency_mean_ns > 0);
    assert.ok(!codesOf(queries).includes('wrong-data'));
  });

  await t.test('a sweep of rates draws response time against offered load', async () => {
    const agent = await lab.startAgent({ bench: 'models', simulate: ['no-cache'] });
    const sweep = workload([{ name: 'reads', depth: 32, rate: ['1000iops', '20000iops', '1000000iops'] }], { duration: '10s' });
    const run = await lab.runSuite(shortSuite([sweep], { fills: 0 }), agent.drives[0]);
    assert.deepEqual(run.results.map(codesOf), [[], [], ['rate-not-held']]);
    const { items } = await lab.api.get(`/compare/charts?runs=${run.id}`);
    const curve = items.find(({ id }) => id === 'work');
    assert.deepEqual(curve.categories, ['1,000 IOPS', '20,000 IOPS', '1,000,000 IOPS']);
    const [light, , overloaded] = curve.series[0].y;
    assert.ok(overloaded > 1000 * light);
    const own = await lab.api.get(`/results/${run.results[0].id}/charts`);
    const percentiles = own.items.find(({ id }) => id === 'percentiles');
    assert.ok(percentiles.categories.includes('99.999%'));
    assert.deepEqual(percentiles.series.map(({ label }) => label), ['Latency', 'Response time']);
  });

  await t.test('a bench whose agent lists no features gets no workload', async () => {
    await new ScriptedAgent(lab, { bench: 'old' }).hello({ features: undefined });
    const drive = (await lab.api.list('/drives')).find(({ bench }) => bench === 'old');
    await lab.api.put('/suites/paced', shortSuite([workload([{ rate: '100iops' }])]));
    const answer = await lab.api.request('POST', '/runs', { suite: 'paced', drives: [drive.id], nonstandard: true });
    assertProblem(answer, 409, /the bench old is too old to .*: upgrade/);
  });

  await t.test('data that changes behind a drive is flagged with its offset', needsRoot, async () => {
    const device = lab.loopDevice('behind', 16 * MiB);
    const agent = await lab.startAgent({ bench: 'loops', drives: [device.path] });
    const suite = shortSuite([{ ...READS, pattern: 'sequential', block: '64KiB', duration: '200ms' }], { fills: 0, pause: '1s' });
    let run;
    // On a busy machine the pause can be over before the damage is done.
    for (let inTime = false; !inTime; ) {
      const [queued] = await lab.submit(suite, agent.drives[0]);
      await lab.untilRun(queued, (now) => isPausing(now) || now.state === 'done');
      execFileSync('dd', ['if=/dev/zero', `of=${device.file}`, 'bs=64K', 'count=1', 'conv=notrunc,fsync', 'status=none']);
      inTime = isPausing(await lab.api.get(`/runs/${queued.id}`));
      run = await lab.finished(queued);
    }
    assert.match(run.results[0].flags.find(({ code }) => code === 'wrong-data').message, /at offset \d+/);
  });
});
