// A series of many samples: its ranges, merged samples, charts and streamed downloads.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { startLab } from './support/index.mjs';
import { describedDrive, ScriptedAgent, SUITE } from './support/scripted-agent.mjs';
import { assertProblem, connect, head } from './support/wire.mjs';

const SECONDS = 50_000;
const STALL_S = 31_234;
const STARTED = '2026-03-01T08:00:00.000Z';
const RECORDS_A_REPORT = 10_000;

const iosAt = (second) => (second === STALL_S ? 0 : 1000 + (second % 7));
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe('a series of 14 hours with a stall of one second', () => {
  const ios = Array.from({ length: SECONDS }, (_, index) => iosAt(index + 1));
  let lab, run, result;

  before(async () => {
    lab = await startLab(null);
    const agent = new ScriptedAgent(lab, { drives: [describedDrive('a')] });
    await agent.hello();
    [run] = await lab.submit({ ...SUITE, method: { ...SUITE.method, duration: `${SECONDS}s` } }, 1);
    const records = agent.recordsOf(await agent.prepareAndPause(), { ios });
    for (const record of records.filter(({ type }) => type === 'step-start')) record.wall_ms = Date.parse(STARTED);
    while (records.length > 0) await agent.report(records.splice(0, RECORDS_A_REPORT));
    result = `/results/${(await lab.finished(run)).results[0].id}`;
  });
  after(() => lab.close());

  it('gives a range of its samples, with their times of day', async () => {
    const range = await lab.api.list(`${result}/samples?from_ms=${1000 * (STALL_S - 2)}&to_ms=${1000 * (STALL_S + 1)}&limit=2`);
    assert.deepEqual(range.map(({ read_ios }) => read_ios), [STALL_S - 1, STALL_S, STALL_S + 1].map(iosAt));
    assert.equal(Date.parse(range[1].time) - Date.parse(STARTED), 1000 * STALL_S);
    assertProblem(await lab.api.request('GET', `${result}/samples?from_ms=5&to_ms=4`), 422, /to_ms/);
  });

  it('keeps the total and the stall when samples are merged', async () => {
    const merged = await lab.api.list(`${result}/samples?points=20`);
    assert.ok(merged.length > 2 && merged.length <= 20, `${merged.length} samples`);
    assert.equal(sum(merged.map(({ read_ios }) => read_ios)), sum(ios));
    const stalled = merged.filter(({ lowest }) => lowest.iops === 0);
    assert.deepEqual(stalled, [merged.find(({ t_ms }) => t_ms >= 1000 * STALL_S)]);
  });

  it('shows the stall in its chart, and every sample in a narrow range of that', async () => {
    const [whole] = await lab.api.list(`${result}/charts?points=100`);
    const { x, y } = whole.series[0];
    assert.ok(y.length <= 100 && y.includes(0));
    const second = x.at(-1) / SECONDS;
    const detail = await lab.api.get(`${result}/charts/${whole.id}?from=${second * (STALL_S - 10.5)}&to=${second * (STALL_S + 10.5)}`);
    const stall = detail.series[0].y.indexOf(0);
    assert.deepEqual(detail.series[0].y.slice(stall - 5, stall + 6), ios.slice(STALL_S - 6, STALL_S + 5));
  });

  it('is downloaded whole, as a result and as a run', async () => {
    const lines = (await lab.api.get(`${result}/samples.csv`)).trimEnd().split('\r\n');
    const column = lines[0].split(',').indexOf('read_ios');
    assert.deepEqual(lines.slice(1).map((line) => Number(line.split(',')[column])), ios);
    assert.equal((await lab.cli(['samples', run.id, lab.path('run.csv')])).code, 0);
    const { items } = await lab.api.get(`/runs/${run.id}/samples?to_ms=3000`);
    assert.deepEqual(items.map(({ test, iops }) => [test, iops]), [1, 2, 3].map((second) => ['read', iosAt(second)]));
  });

  it('cuts off a download of a run that is deleted meanwhile', async () => {
    const reader = await connect(lab);
    reader.pause().write(head('GET', `/runs/${run.id}/samples`, lab.token('viewer')));
    await new Promise((resolve) => reader.once('readable', resolve));
    await lab.api.delete(`/runs/${run.id}`);
    await new Promise((resolve) => reader.resume().once('close', resolve));
    assert.doesNotMatch(reader.received.slice(-100), /"next"/);
  });
});
