import assert from 'node:assert/strict';
import { test } from 'node:test';

import { MiB, startLab } from './support/index.mjs';
import { ScriptedAgent } from './support/scripted-agent.mjs';
import { assertProblem, connect, head } from './support/wire.mjs';

const importFile = async (lab, content, query = '') => (await lab.api.post(`/imports?${query}`, content)).items;
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const near = (got, want, share) => assert.ok(Math.abs(got / want - 1) <= share, `${got} is not ${want}`);

const side = (iops) => ({
  io_bytes: iops * 40960,
  io_kbytes: iops * 40,
  bw: iops * 4,
  iops,
  runtime: 10000,
  clat_ns: { percentile: { '99.000000': 900000 } },
  lat_ns: { mean: 8e9 / iops, max: 5e6 + iops },
});
const fioJob = (jobname, rw, read, write) => ({ jobname, groupid: 0, error: 0, 'job options': { rw }, read, write });
const FIO_OPTIONS = { bs: '4k', iodepth: '8', ioengine: 'libaio', direct: '1' };

test('fio JSON gives a result a job, with clones added up and no percentile made up', async (t) => {
  const lab = await startLab(t);
  const jobs = [
    fioJob('one', 'randread', side(20000), { iops: 0 }),
    fioJob('two', 'randwrite', { iops: 0 }, side(10000)),
    fioJob('two', 'randwrite', { iops: 0 }, side(30000)),
    { ...fioJob('broken', 'write', { iops: 0 }, side(5)), error: 5 },
  ];
  const text = `fio: a warning\n${JSON.stringify({ 'fio version': 'fio-3.33', 'global options': FIO_OPTIONS, jobs })}`;
  const [run] = await importFile(lab, text, 'model=Old&name=old.json');
  const [read, write, broken] = run.results;
  assert.deepEqual([run.target, run.state, run.standard], ['imported', 'done', false]);
  assert.deepEqual(read.point, { pattern: 'random', read_percent: 100, block_bytes: 4096, depth: 8, threads: 1 });
  assert.deepEqual([read.metrics.bytes_per_s, read.metrics.latency_p99_ns], [81920000, 900000]);
  assert.deepEqual([write.point.threads, write.metrics.iops, write.metrics.latency_mean_ns], [2, 40000, 400000]);
  assert.equal(write.metrics.latency_p99_ns, undefined);
  assert.deepEqual([broken.state, broken.metrics], ['failed', {}]);

  assert.equal((await importFile(lab, text, 'model=Old&name=copy.json'))[0].id, run.id);
  const [file, ...others] = await lab.api.list('/imports');
  assert.deepEqual([file.name, file.runs, others], ['old.json', [run.id], []]);
  assert.equal(await lab.api.get(`/imports/${file.id}/original`), text);
  await lab.api.delete(`/runs/${run.id}`);
  assert.deepEqual(await lab.api.list('/imports'), []);
});

const CRYSTAL = [
  ['3', 'Sequential Read : 500.100 MB/s\nRandom Write 4KB (QD=32) : 200.000 MB/s [ 48828.1 IOPS]', [1024, 1], [32, 1]],
  ['5', 'Sequential Read (T= 1) : 500,100 MB/s\nRandom Write 4KiB (Q= 32,T= 1) : 200,000 MB/s', [1024, 1], [32, 1]],
  ['6', 'Sequential Read (Q= 32,T= 1) : 500.100 MB/s\nRandom Write 4KiB (Q= 8,T= 8) : 200.000 MB/s', [128, 32], [8, 8]],
  ['7', '[Read]\nSequential 1MiB (Q= 8, T= 1): 500.100 MB/s\n[Write]\nRandom 4KiB (Q= 32, T=16): 200.000 MB/s', [1024, 8], [32, 16]],
  ['8', '[Read]\nSEQ 1MiB (Q= 1, T= 1): 500.100 MB/s [ 476.9 IOPS] < 2096.10 us>\n[Write]\nRND 4KiB (Q= 1, T= 1): 200.000 MB/s', [1024, 1], [1, 1]],
];

test('CrystalDiskMark text of each version gives decimal speeds and its points', async (t) => {
  const lab = await startLab(t);
  for (const [version, rows, [blockKib, depth], writeQueue] of CRYSTAL) {
    const text = `Random and sequential: my drive\nCrystalDiskMark ${version}.0.1 x64\n* MB/s = 1,000,000 bytes/s\n\n${rows}\n\n Test: 1 GiB (x5)\n`;
    const [{ results }] = await importFile(lab, utf16(text.replaceAll('\n', '\r\n')), 'model=Old');
    assert.deepEqual(results.map(({ metrics }) => metrics.bytes_per_s), [500.1e6, 200e6]);
    assert.deepEqual([results[0].point.block_bytes, results[0].point.depth], [blockKib * 1024, depth]);
    assert.deepEqual([results[1].point.depth, results[1].point.threads, results[1].point.read_percent], [...writeQueue, 0]);
    assert.deepEqual([results[1].definition.version, results[1].definition.passes], [Number(version), 5]);
  }
  const [{ results }] = await importFile(lab, 'Sequential Read : 0.000 MB/s\n', 'model=Old');
  assert.deepEqual([results[0].state, results[0].metrics], ['skipped', {}]);
});

const TABLE = 'drive,test,value,unit\nДиск 1,Bandwidth,412.5,MB/s\nДиск 1,Score,98000,points\nB,Boot,not stated,s\n';
const SEMICOLONS = TABLE.replaceAll(',', ';').replace('412.5', '412,5');
const SPELLINGS = {
  BOM: `\ufeff${TABLE}`,
  'UTF-16': utf16(TABLE),
  'UTF-16, big-endian': utf16(TABLE).swap16(),
  CRLF: TABLE.replaceAll('\n', '\r\n'),
  'semicolons with decimal commas': SEMICOLONS,
  tabs: TABLE.replaceAll(',', '\t'),
  'a title above the header': `Results, spring\n\n${SEMICOLONS}`,
  'empty rows': TABLE.replaceAll('\n', '\n,,,\n\n'),
  'other letter case': TABLE.replace('drive,test,value,unit', 'Drive,TEST,Value,Unit').replace('MB/s', 'mb/s').replace('not stated', 'Not Stated'),
  'other letter case in Cyrillic': TABLE.replace('Диск 1,Score', 'ДИСК 1,Score').replace('not stated', 'Не указано'),
  'UTF-16 without a BOM, under a Cyrillic title': Buffer.from(`Итоги\n${TABLE}`, 'utf16le'),
  "a title that begins like CrystalDiskMark's rows": `Sequential and random tests: 2019\n${TABLE}`,
  'spaces between thousands': TABLE.replace('98000', '98 000'),
  'no-break spaces between thousands': SEMICOLONS.replace('98000', '98\u00a0000'),
  'commas between thousands': TABLE.replace('98000', '"98,000"'),
  'points between thousands': SEMICOLONS.replace('98000', '98.000'),
};

test('a table of outside results gives the same however it was saved', async (t) => {
  const lab = await startLab(t);
  const figures = (runs) => runs.flatMap(({ model, results }) => results.map((r) => [model, r.test, r.metrics.value, r.point, r.state]));
  const expected = [
    ['Диск 1', 'Bandwidth', 412.5, { unit: 'MB/s', better: 'higher' }, 'done'],
    ['Диск 1', 'Score', 98000, { unit: 'points', better: 'higher' }, 'done'],
    ['B', 'Boot', undefined, { unit: 's', better: 'lower' }, 'skipped'],
  ];
  assert.deepEqual(figures(await importFile(lab, TABLE)), expected);
  for (const [name, content] of Object.entries(SPELLINGS)) assert.deepEqual(figures(await importFile(lab, content)), expected, name);
  const legacy = Buffer.from(TABLE.replaceAll('Диск', '\xc4\xe8\xf1\xea'), 'latin1');
  assertProblem(await lab.api.request('POST', '/imports', legacy), 422, /line 2: this is not UTF-8/);
  assert.deepEqual(figures(await importFile(lab, legacy, 'encoding=windows-1251')), expected);
  const untold = Buffer.from(`Результатыиспытаний\n${TABLE}`, 'utf16le');
  assertProblem(await lab.api.request('POST', '/imports', untold), 422, /encoding/);
  assert.deepEqual(figures(await importFile(lab, untold, 'encoding=utf-16le')), expected);
  assert.equal((await lab.api.list('/drives')).length, 2);
});

test('what is ambiguous or broken is refused with its line, and nothing is stored', async (t) => {
  const lab = await startLab(t);
  const series = 'model=M&kind=linear-write&capacity=1GB';
  const refusals = [
    ['drive;test;value;unit\nA;x;5;s\nA;y;1,234;s\n', '', /line 3: value: "1,234" could be 1234 or 1.234/],
    ['drive,test,value,unit\nA,x,1,5,s\n', '', /line 2: this row has 5 cells/],
    ['drive,test,value,unit\nA,x,about 5,s\n', '', /line 2: value: "about 5" is not a number/],
    ['drive,test,value,unit\nA,x,5,s\na,X,6,s\n', '', /line 3: A has a second figure/],
    ['drive,test,value,unit\nA,"x,5,s\nB,y,6,s\n', '', /line 2: a quotation mark is never closed/],
    ['drive,test,value\nA,x,5\n', '', /line 1: the column "unit" is missing/],
    ['drive,price,currency,date\nA,5,USD,2026-01-02\nB,5,USD,01/02/2026\n', '', /line 3: date: .* day or its month/],
    ['drive,price,currency\nA,5,USD\nB,5,\n', '', /line 3: a "price" needs its "currency"/],
    ['drive,read\nA,3400\n', '', /line 2: read: "3400" has no unit/],
    ['seconds,speed\n1,500\n2,500\n', series, /line 1: the header names no unit/],
    ['s,Read (MB/s)\n1,500\n2,500\n', series, /line 1: .* give the speed column, .* 2 "Read \(MB\/s\)"/],
    ['s,MB/s\n1,500\n2,500\n', 'model=M&kind=linear-write&capacity=1MB', /1,000 times the capacity/],
    ['Time (ticks),MB/s\n1,500\n2,500\n', series, /line 1: no heading names a time/],
    ['s,A (MB/s),B (MB/s)\n1,500,5\n2,500,5\n', series, /line 1: no heading plainly names the speed/],
    ['s,Speed (MB/s),Rate (MB/s)\n1,500,5\n2,500,5\n', series, /line 1: several columns could hold the speed/],
    ['s,MB/s\n1,500\n1,500\n', series, /line 3: the time does not rise/],
    ['s,MB/s\n1,500\n2,n/a\n', series, /line 3: the time or the speed is missing/],
    ['s,MB/s\n1,\n2,500\n3,500\n', series, /line 2: the time or the speed is missing/],
    ['1,500\n2,500,5\n', series, /line 2: without a header each row must have two cells/],
    ['1,500\n2,500\n', 'model=M', /give its kind/],
    ['Sequential Read : 5 MB/s\nRandom Read 4KB : fast\n', 'model=M', /line 2: this is not a row/],
    ['Sequential Read : 5 MB/s\n', '', /give the model/],
    ['{"fio version": "fio-3.1",\n"jobs": [', 'model=M', /line 2: not JSON/],
    ['Dear diary', '', /this is not fio's JSON/],
    ['', '', /empty/],
  ];
  for (const [content, query, detail] of refusals) assertProblem(await lab.api.request('POST', `/imports?${query}`, content), 422, detail);
  const socket = await connect(lab, head('POST', '/imports', lab.token('operator'), { 'Content-Length': 17 * MiB }));
  await socket.answered(/^HTTP\/1.1 413/);
  for (const list of ['/drives', '/runs', '/imports']) assert.deepEqual(await lab.api.list(list), []);
});

test('a series is analysed like our own samples, and a gap in a fio log is a stall', async (t) => {
  const lab = await startLab(t);
  const speeds = Array.from({ length: 100 }, (_, second) => (second < 20 ? 500 : 100));
  const table = `Time (s);Speed (MiB/s)\n${speeds.map((speed, second) => `${second};${speed},0`).join('\n')}`;
  const [{ results: [linear] }] = await importFile(lab, table, 'model=M&kind=linear-write&capacity=20GB');
  assert.equal(linear.verdicts.cache, 'single');
  near(linear.metrics.slc_bytes, 10000 * MiB, 0.001);
  near(linear.metrics.sustained_bytes_per_s, 100 * MiB, 0.001);

  const log = speeds.map((_, i) => `${(i + 1) * 500}, 8000, 1, 0\n`).filter((_, i) => i < 50 || i > 53);
  const [{ results: [random] }] = await importFile(lab, log.join(''), 'model=M&kind=degradation&name=a_iops.1.log');
  const samples = await lab.api.list(`/results/${random.id}/samples`);
  assert.deepEqual(samples.slice(49, 55).map(({ write_ios }) => write_ios), [4000, 0, 0, 0, 0, 4000]);
  assert.deepEqual([samples.length, samples[0].write_bytes, samples[0].latency_mean_ns], [100, 4000 * 4096, null]);
  assert.ok(random.flags.some(({ code }) => code === 'assumed-block'));
});

const HEADERS = [
  ['Time (msec),Speed (MB/s)', '2000,500', '4000,500'],
  ['Время (мс);Скорость (МБ/с)', '2000;500', '4000;500'],
  ['time,Read (MB/s),Write (MB/s)', '2,0,500', '4,0,500'],
  ['time,latency (ms),IOPS,MB/s', '2,1,7,500', '4,1,7,500'],
  ['A short test, 10 min\ntime,MB/s', '2,500', '4,500'],
  ['Sequential write: my drive\nseconds,MB/s', '2,500', '4,500'],
  ['read,write,time\nMB/s,MB/s,ms', '0,500,2000', '0,500,4000'],
  ['time_s,speed_mb_s', '2,500', '4,500'],
  ['t_ms,bytes_per_s', '2000,5e8', '4000,5e8'],
];

test("a series' time and speed are taken from the columns and in the units that its header names", async (t) => {
  const lab = await startLab(t);
  const found = [];
  for (const lines of HEADERS) {
    const { json } = await lab.api.request('POST', '/imports?model=M&kind=linear-write&capacity=20GB', lines.join('\n'));
    const samples = json.items ? await lab.api.list(`/results/${json.items[0].results[0].id}/samples`) : [];
    found.push([lines[0], samples.at(-1)?.t_ms, samples.at(-1)?.write_bytes]);
  }
  assert.deepEqual(found, HEADERS.map(([header]) => [header, 4000, 1e9]));
});

test('what fio did beside a job never passes for that job', async (t) => {
  const lab = await startLab(t);
  const jobs = [
    { ...fioJob('verified', 'randwrite', side(50000), side(10000)), 'job options': { rw: 'randwrite', verify: 'crc32c' } },
    { ...fioJob('merged', 'randread', side(20000), side(10000)), groupid: 1 },
    { ...fioJob('reader', 'read', side(100), { iops: 0 }), groupid: 2 },
    { ...fioJob('writer', 'write', { iops: 0 }, side(100)), groupid: 2 },
  ];
  const [{ results }] = await importFile(lab, JSON.stringify({ 'fio version': 'fio-3.33', 'global options': FIO_OPTIONS, jobs }), 'model=M');
  assert.deepEqual(
    results.map(({ metrics, flags }) => [metrics.iops, ...flags.map(({ code }) => code)]),
    [[10000], [undefined], [100, 'concurrent-jobs'], [100, 'concurrent-jobs']],
  );
  assert.match(results[1].reason, /merged jobs/);
});

test('a price list says what matched, and reaches a drive that has come since', async (t) => {
  const lab = await startLab(t);
  await importFile(lab, 'drive,NAND\nDisk,TLC\n', 'create=true');
  await lab.api.patch('/drives/1', { label: 'Диск' });
  const prices = 'drive,price\nДИСК,5 EUR\nModel,7 EUR\n';
  const outcomesOf = ({ repeated, sheets }) => [repeated, ...sheets.map(({ outcome }) => outcome)];
  const first = await lab.api.post('/imports', prices);
  assert.deepEqual(outcomesOf(first), [false, 'changed', 'unmatched']);
  assert.deepEqual(first.sheets[0].drives[0].changes[0], { key: 'price', from: null, to: 5 });
  await new ScriptedAgent(lab).hello();
  assert.deepEqual(outcomesOf(await lab.api.post('/imports', prices)), [true, 'unchanged', 'changed']);
  const specs = (await lab.api.list('/drives')).map(({ spec }) => [spec.claimed_nand, spec.price]);
  assert.deepEqual(specs, [['TLC', 5], [undefined, 7]]);
  assert.equal((await lab.api.list('/imports')).length, 2);
});

test('spec sheets and prices go to the drives of their model', async (t) => {
  const lab = await startLab(t);
  const { drives } = await lab.startAgent({ simulate: ['two-stage'] });
  const sheet = [
    'Model;Read (MB/s);Random read;TBW;Warranty;Price;Date;Heatsink;Tags;NAND',
    `${drives[0].model.toUpperCase()};3 400;98K;300;5 years;59,90 €;31.01.2026;no;tlc, m.2;not stated`,
    'Unknown;;;1,2 PB;;;;;;',
  ];
  assert.deepEqual(await importFile(lab, sheet.join('\n'), 'create=true'), []);
  const [own, other] = await lab.api.list('/drives');
  assert.deepEqual(own.spec, {
    claimed_read_bytes_per_s: 3400e6, claimed_read_iops: 98000, tbw_bytes: 300e12, warranty_years: 5,
    price: 59.9, currency: 'EUR', price_date: '2026-01-31', heatsink: false, tags: ['tlc', 'm.2'],
  });
  assert.deepEqual([other.model, other.target, other.spec], ['Unknown', 'imported', { tbw_bytes: 1.2e15 }]);
});
