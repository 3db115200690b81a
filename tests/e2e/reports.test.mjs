import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { MiB, startLab } from './support/index.mjs';
import { unzip } from './support/zip.mjs';

const LABEL = '=1+1 <b>"Диск"</b>, a|b';
const SUITE = {
  tests: [
    { id: 'read', kind: 'io', pattern: 'random', block: '4KiB', depth: [1, 4, 32], headline: { depth: [32] } },
    { id: 'linear', kind: 'linear-write' },
    { id: 'wear', kind: 'degradation' },
    { id: 'cached', kind: 'slc-read' },
    { id: 'trim', kind: 'trim-stall' },
    { id: 'heat', kind: 'thermal' },
    { id: 'burst', kind: 'crystal' },
    { id: 'steady', kind: 'steady-state', test: 'latency' },
  ],
};

const BASE_UNITS = { 'MiB/s': MiB, 'MB/s': 1e6, MiB, GiB: 1024 * MiB, µs: 1e3 };

const isAmong = (value, numbers) => numbers.some((number) => Math.abs(number - value) <= 1e-4 * Math.abs(value));
const numbersIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => Number(match[1]));

function figuresOnScreen(table) {
  const figures = table.rows.flatMap(({ run, cells }) => cells.map((cell, place) => ({ run, cell, column: table.columns[place] })));
  return figures.filter(({ cell, column }) => column.numeric && typeof cell.value === 'number');
}

function csvNumbersByRun(csv) {
  const [head, ...lines] = csv.replace(/"[^"]*"/g, '').trim().split('\r\n').map((line) => line.split(','));
  const places = ['value', 'shown_value'].map((name) => head.indexOf(name));
  const numbers = {};
  for (const line of lines)
    (numbers[line[head.indexOf('run')]] ??= []).push(...places.map((place) => parseFloat(line[place])));
  return numbers;
}

test('comparisons of simulated drives', async (t) => {
  const lab = await startLab(t);
  const viewer = lab.as('viewer');
  const { drives } = await lab.startAgent({ simulate: ['three-phase', 'throttling'] });
  await lab.api.patch(`/drives/${drives[0].id}`, { label: LABEL });
  for (const [place, { id }] of drives.entries())
    await lab.api.patch(`/drives/${id}`, { spec: { price: 61.37 + place, currency: 'EUR', claimed_read_iops: 98765 } });
  const runs = await Promise.all((await lab.submit(SUITE, drives)).map((run) => lab.finished(run)));
  const ids = runs.map((run) => run.id);
  const query = `runs=${ids}`;
  const resultOf = (run, id) => run.results.findLast((result) => result.test === id);
  const cellsOf = (comparison, id, metric) =>
    comparison.rows.findLast((row) => row.test === id && row.metric === metric).cells;

  await t.test('every stored figure is in its cell, in the order asked for', async () => {
    const { rows, verdicts } = await viewer.get(`/compare?runs=${ids[1]},${ids[0]}`);
    for (const [place, run] of [runs[1], runs[0]].entries()) {
      for (const result of run.results) {
        const own = [...rows, ...verdicts].filter((row) => row.cells[place].result === result.id);
        const values = own.map((row) => [row.metric ?? row.verdict, row.cells[place].value]);
        const present = Object.fromEntries(values.filter(([, value]) => value !== null));
        const stored = { ...result.metrics, ...result.verdicts };
        for (const [name, value] of Object.entries(stored)) {
          const close = Math.abs(present[name] - value) <= 1e-13 * value;
          assert.ok(close || present[name] === value, `${result.title}: ${name}`);
        }
      }
    }
    assert.ok(rows.every((row) => row.cells.every((cell) => cell.value !== null || cell.reason)));
    assert.deepEqual(cellsOf({ rows }, 'read', 'latency_mean_ns').map((cell) => cell.rank), [1, 2]);
  });

  await t.test('each format holds each figure that is on screen', async () => {
    const get = (format) => viewer.request('GET', `/compare?${query}&format=${format}`);
    const tables = (await viewer.get(`/compare?${query}`)).sections.flatMap((section) => section.tables);
    const inCsv = csvNumbersByRun((await get('csv')).text);
    const sheets = Object.entries(unzip((await get('xlsx')).bytes)).filter(([name]) => name.includes('worksheets/sheet'));
    const inWorkbook = numbersIn(sheets.join(), /s="\d+"><v>([^<]*)/g);
    const markdownRows = (await get('md')).text.split('\n').filter((line) => line.startsWith('|')).join();
    const htmlRows = (await get('html')).text.match(/<tr.*?<\/tr>/gs).join();
    assert.ok(tables.flatMap(figuresOnScreen).some(({ cell }) => cell.value === 61.37), 'prices are among them');
    for (const table of tables) {
      for (const { run, cell, column } of figuresOnScreen(table)) {
        const place = `${table.id}, ${column.title}: ${cell.text}`;
        const inBaseUnits = cell.value * (BASE_UNITS[column.unit] ?? 1);
        const ofItsRun = inCsv[run] ?? Object.values(inCsv).flat();
        assert.ok(isAmong(cell.value, ofItsRun) || isAmong(inBaseUnits, ofItsRun), `the CSV lacks ${place}`);
        assert.ok(isAmong(cell.value, inWorkbook), `the workbook lacks ${place}`);
        assert.ok(markdownRows.includes(cell.text), `the Markdown lacks ${place}`);
        assert.ok(htmlRows.includes(cell.text), `the HTML lacks ${place}`);
      }
    }
  });

  await t.test('sections, units and the reference are obeyed', async () => {
    const { sections, rows } = await viewer.get(`/compare?${query}&sections=linear-write&units=decimal&reference=${ids[0]}`);
    assert.deepEqual(sections.filter((section) => section.tables.length > 0).map(({ id }) => id), ['linear-write']);
    assert.ok(rows.every((row) => row.test === 'linear'));
    const { tables: [table], findings } = sections.find((section) => section.shown);
    const place = table.columns.findIndex((column) => column.title === 'Sustained speed');
    const [slow, fast] = runs.map((run) => resultOf(run, 'linear').metrics.sustained_bytes_per_s);
    const cell = table.rows[1].cells[place];
    assert.equal(table.columns[place].unit, 'MB/s');
    assert.ok(Math.abs(cell.value - fast / 1e6) < 0.001 && Math.abs(cell.percent_of_reference - (100 * fast) / slow) < 0.01);
    assert.deepEqual(findings.map(({ text }) => text), runs.map((run) => resultOf(run, 'linear').sentence_decimal));
  });

  await t.test('each kind has its charts, and each can be had alone', async () => {
    const charts = await viewer.list(`/compare/charts?${query}&points=200`);
    const byId = Object.fromEntries(charts.map((chart) => [chart.id, chart]));
    assert.equal(Object.keys(byId).length, charts.length);
    assert.equal(charts[0].section, 'conclusions');
    assert.ok(charts.every((chart) => chart.series.every(({ y }) => y.length <= 200)));
    assert.deepEqual(byId['wear-recovery'].categories, ['Clean', 'Saturated', 'After idling', 'After TRIM']);
    assert.ok(Math.abs(byId[`linear-run-${ids[0]}`].bands[0].to - 3) < 0.1, 'the 3 GiB cache is marked');
    assert.equal(byId[`heat-run-${ids[1]}`].y2.unit, '°C');
    assert.equal(byId['burst-read'].y.unit, 'MB/s');
    assert.ok(charts.some(({ id }) => /^steady.*-rounds$/.test(id)));
    for (const id of ['read', 'read-qd-32-percentiles', 'wear-start', 'cached-states', 'trim-latency']) {
      assert.deepEqual(await viewer.get(`/compare/charts/${id}?${query}&points=200`), byId[id]);
      assert.match(await viewer.get(`/compare/charts/${id}?${query}&format=svg`), /^<svg xmlns.*<\/svg>\n$/);
    }
  });

  await t.test('a result has its own charts, and its samples as CSV', async () => {
    const { id } = resultOf(runs[0], 'read');
    const samples = await viewer.list(`/results/${id}/samples`);
    const [speed, ...others] = await viewer.list(`/results/${id}/charts`);
    assert.deepEqual(speed.series[0].y, samples.map((sample) => sample.read_ios));
    assert.ok(others.some((chart) => chart.id === 'percentiles'));
    assert.match(await viewer.get(`/results/${id}/charts/latency?format=svg`), /99th percentile/);
    const [head, ...lines] = (await viewer.get(`/results/${id}/samples.csv`)).trim().split('\r\n').map((line) => line.split(','));
    assert.deepEqual(lines.map((line) => Number(line[head.indexOf('read_bytes')])), samples.map((sample) => sample.read_bytes));
  });

  await t.test('a label stays text in every format, of the whole and of one table', async () => {
    for (const path of ['/compare', '/compare/tables/read']) {
      const get = (format) => viewer.request('GET', `${path}?${query}&format=${format}`);
      assert.ok((await get('csv')).text.includes(`"'=1+1 <b>""Диск""</b>, a|b"`));
      assert.ok((await get('md')).text.includes('| =1+1 &lt;b&gt;"Диск"&lt;/b&gt;, a\\|b (simulated)'));
      const { text: html } = await get('html');
      assert.ok(html.includes('&lt;b&gt;&quot;Диск') && !/<b>|<script|src=/.test(html));
      const book = unzip((await get('xlsx')).bytes);
      assert.ok(book['xl/sharedStrings.xml'].includes('=1+1 &lt;b&gt;"Диск"'));
      assert.ok(Object.values(book).every((xml) => !/<f>|<c:f>[^']/.test(xml)), 'the only formulas name cells');
    }
  });

  await t.test('the workbook has a sheet a section, real numbers and native charts', async () => {
    const book = unzip((await viewer.request('GET', `/compare?${query}&format=xlsx&sections=random,method`)).bytes);
    const sheets = [...book['xl/workbook.xml'].matchAll(/<sheet name="([^"]*)"/g)].map((match) => match[1]);
    assert.deepEqual(sheets, ['Random reads and writes', 'Method', 'Ranks', 'Chart figures']);
    const numbers = [...book['xl/worksheets/sheet1.xml'].matchAll(/s="\d+"><v>([^<]*)/g)].map((match) => Number(match[1]));
    assert.ok(numbers.includes(resultOf(runs[1], 'read').metrics.iops));
    assert.match(book['xl/charts/chart1.xml'], /<c:lineChart>/);
  });

  await t.test("the manual's report generator works", () => {
    const manual = fs.readFileSync(new URL('../../docs/generators.md', import.meta.url), 'utf8');
    const script = lab.writeFile('article.mjs', manual.match(/```js\n(.*?)```/s)[1]);
    const words = [script, lab.url, lab.tokenFile('viewer'), `${ids}`];
    const article = execFileSync(process.execPath, words, { cwd: lab.folder, encoding: 'utf8' });
    assert.match(article, /depth 32: Throttling NVMe 512 GB wins/);
    assert.match(article, /\(read-qd-32-iops\.svg\)/);
    assert.match(fs.readFileSync(lab.path('read-qd-32-iops.svg'), 'utf8'), /Throttling NVMe/);
  });

  await t.test('mistakes are refused with their cause', async () => {
    for (const [path, status, cause] of [
      ['/compare', 422, /either runs/],
      ['/compare?runs=1,x', 422, /ids of runs/],
      ['/compare?runs=1,1', 422, /1 is given twice/],
      ['/compare?runs=1,999', 404, /no such run: 999/],
      ['/compare?runs=1&reference=2', 422, /not among/],
      ['/compare?runs=1&sections=speed', 422, /"speed" is not one of conclusions/],
      ['/compare?runs=1&format=pdf', 422, /xlsx/],
      ['/compare?name=none', 404, /no such comparison/],
      ['/compare/tables/none?runs=1', 404, /no table/],
      ['/results/9999/charts', 404, /no such result/],
      ['/results/9999/samples.csv', 404, /no such result/],
    ]) {
      const answer = await viewer.request('GET', path);
      assert.equal(answer.status, status, path);
      assert.match(answer.json.detail, cause);
    }
  });

  await t.test('a frozen comparison stays as it was, and the other kind follows', async () => {
    await lab.api.put('/comparisons/article', { runs: ids, mode: 'frozen', title: 'Two drives' });
    await lab.api.put('/comparisons/standing', { runs: ids, reference: ids[0], sections: ['linear-write'] });
    assert.equal((await viewer.request('PUT', '/comparisons/mine', { runs: ids })).status, 403);
    const published = await viewer.get('/compare?name=article&format=html');

    await lab.api.patch(`/drives/${drives[0].id}`, { label: 'Renamed' });
    const corrections = { slc_bytes: { value: MiB, note: 'read off the chart' } };
    await lab.api.patch(`/results/${resultOf(runs[1], 'linear').id}`, { corrections });
    const again = await lab.runSuite(runs[0].suite, drives[0]);
    assert.equal(await viewer.get('/compare?name=article&format=html'), published);
    const standing = await viewer.get('/compare?name=standing');
    assert.deepEqual([standing.reference, standing.runs[0].label, standing.runs[1].id], [again.id, 'Renamed', ids[1]]);
    assert.deepEqual(cellsOf(standing, 'linear', 'slc_bytes').map((cell) => cell.rank), [1, 2]);

    assert.equal((await lab.api.request('PUT', '/comparisons/standing', { runs: [ids[0], again.id] })).status, 422);
    assert.deepEqual((await viewer.list('/comparisons')).map((saved) => saved.runs), [ids, [again.id, ids[1]]]);
    assert.match((await lab.api.request('DELETE', `/runs/${ids[1]}`)).json.detail, /frozen comparison "article"/);
    await lab.api.delete('/comparisons/article');
    await lab.api.delete(`/runs/${ids[1]}`);
    assert.deepEqual((await viewer.get('/comparisons/standing')).runs, [again.id]);
  });

  await t.test('a run that has not started is compared, but cannot be frozen', async () => {
    const [held] = await lab.submit(runs[0].suite, drives[1], { hold: true });
    const comparison = await viewer.get(`/compare?runs=${held.id}`);
    assert.equal(cellsOf(comparison, 'read', 'iops')[0].reason, 'Not run yet');
    for (const format of ['html', 'xlsx']) await viewer.get(`/compare?runs=${held.id}&format=${format}`);
    assert.deepEqual(await viewer.list(`/results/${cellsOf(comparison, 'wear', 'steady_iops')[0].result}/charts`), []);
    assert.equal((await lab.api.request('PUT', '/comparisons/early', { runs: [held.id], mode: 'frozen' })).status, 409);
  });
});
