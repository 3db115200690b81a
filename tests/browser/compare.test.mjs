// From finished runs to a review: results, comparisons, charts, exports, imports and traces.
import assert from 'node:assert/strict';
import test from 'node:test';

import { button, confirm, download, eventually, fileOf, link, panel, row, seen, startDashboard } from './support.mjs';

const MARKUP = '<b>Bold</b> =1+1';
const SUITE = {
  tests: [
    { id: 'random-read', kind: 'io', pattern: 'random', read_percent: 100, block: '4KiB', depth: [1, 4, 32] },
    { id: 'linear-write', kind: 'linear-write' },
  ],
};

const grouped = (value) => Math.round(value).toLocaleString('en-US');

async function chooseAndCompare(page, runs) {
  await link(page, 'Compare').click();
  await page.getByLabel('Filter by tag').selectOption('budget');
  await eventually(async () => (await page.getByLabel(/^Choose run \d/).count()) === 1);
  await button(page, 'Choose all shown').click();
  await page.getByLabel('Filter by tag').selectOption('');
  await page.getByLabel('Search runs').fill('three-phase');
  await page.getByLabel(`Choose run ${runs[0].id}`).check();
  await link(page, 'Compare 2 runs').click();
  await seen(page.getByRole('list', { name: 'Runs compared' }), MARKUP);
  await seen(page.getByRole('list', { name: 'Runs compared' }), 'Simulated');

  await page.getByLabel('Reference drive').selectOption(String(runs[0].id));
  await seen(page.locator('.report'), '100%');
  await seen(page.locator('.bar.reference'), runs[0].model);
  await page
    .getByRole('link', { name: /^Random/ })
    .first()
    .click();
  await page
    .getByRole('figure', { name: /percentiles/ })
    .first()
    .waitFor();
  const deepest = runs.map((run) => run.results[2].metrics.iops);
  await page.locator('.report-frame').first().scrollIntoViewIfNeeded();
  await seen(page.locator('td.best'), grouped(Math.max(...deepest)));
  await page.reload();
  await page.locator('.report-frame').first().scrollIntoViewIfNeeded();
  await seen(page.locator('tr.reference'), grouped(deepest[0]));
}

async function useChart(page, run) {
  const result = run.results.at(-1);
  await page.goto(`/runs/${run.id}?result=${result.id}`);
  await seen(page, result.sentence);
  const figure = page.getByRole('figure').first();
  const area = figure.locator('.u-over');
  const hover = async (share) => {
    const { width } = await area.boundingBox();
    await area.hover({ position: { x: share * width, y: 100 } });
    return figure.getByRole('status');
  };
  const speedAt = async (share) => parseFloat(await (await hover(share)).locator('b').first().innerText());
  const isNear = (speed, bytesPerSecond) => Math.abs((speed * 2 ** 20) / bytesPerSecond - 1) < 0.1;
  assert.ok(isNear(await speedAt(0.5), result.metrics.sustained_bytes_per_s));

  await hover(0.001);
  await page.mouse.down();
  await hover(0.015);
  const detail = page.waitForResponse(/\/charts\/.*[?&]from=.*[?&]to=/);
  await page.mouse.up();
  assert.equal((await detail).status(), 200);
  await button(figure, 'Reset zoom').waitFor();
  assert.ok(isNear(await speedAt(0.3), result.metrics.slc_bytes_per_s), 'the cache fills the zoomed chart');
  await figure.getByRole('img').press('0');
  await button(figure, 'Reset zoom').waitFor({ state: 'detached' });

  await figure.getByLabel('Save the chart').click();
  await page.getByLabel('Width in pixels').fill('900');
  await page.getByLabel('Height in pixels').fill('500');
  await page.waitForFunction(() => document.querySelector('dialog img').naturalHeight === 500);
  const png = await download(page, link(figure, 'PNG'));
  assert.equal(png.toString('latin1', 1, 4), 'PNG');
  assert.ok(png.length > 10_000, 'more than a blank picture');
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [900, 500]);
  assert.match(String(await download(page, link(figure, 'SVG'))), /<svg/);
  await button(figure, 'Close').click();
  assert.match(String(await download(page, link(page, 'Samples as CSV'))), /t_ms/);
}

async function judgeResult(page, lab, run) {
  const { id } = run.results.at(-1);
  await page.goto(`/runs/${run.id}?result=${id}`);
  const item = page.locator('.result.open');
  await item.getByRole('button', { name: /^Correct “Cache/ }).click();
  await page.getByRole('dialog').getByRole('combobox').selectOption('sawtooth');
  await page.getByLabel('Why').fill('seen in the chart');
  await confirm(page, 'Save');
  await seen(item, 'sawtooth (corrected from one stage: seen in the chart)');
  await button(item, 'Correct a figure…').click();
  await page.getByRole('dialog').getByRole('combobox').selectOption('Sustained speed');
  await page.getByLabel('Value in MiB/s').fill('123.5');
  await page.getByLabel('Why').fill('without the dips');
  await confirm(page, 'Save');
  await seen(item, /124 MiB\/s \(corrected from [\d,]+ MiB\/s: without the dips\)/);
  await button(item, 'Note…').click();
  await page.getByRole('dialog').getByRole('textbox').fill(MARKUP);
  await confirm(page, 'Save');
  await button(item, 'Exclude from rankings').click();
  await button(item, 'Include in rankings').waitFor();
  const stored = await lab.api.get(`/results/${id}`);
  assert.deepEqual([stored.verdicts.cache, stored.note, stored.excluded], ['sawtooth', MARKUP, true]);
  assert.equal(stored.metrics.sustained_bytes_per_s, 123.5 * 2 ** 20);
  await link(page, 'SMART').click();
  await seen(row(page, 'Written'), /\+[\d.]+ GiB/);
}

async function saveAndExport(page, lab, runs) {
  await page.goto(`/compare?runs=${runs.map(({ id }) => id)}`);
  await button(page, 'Save…').click();
  await page.getByLabel('Name').fill('article');
  await page.getByLabel('Frozen').check();
  await confirm(page, 'Save');
  await seen(page.getByRole('heading', { level: 1 }), 'Frozen');
  assert.equal((await lab.api.get('/comparisons/article')).mode, 'frozen');

  await button(page, 'Export…').click();
  const dialog = page.getByRole('dialog');
  await button(dialog, 'None').click();
  await dialog.getByLabel('Linear write').check();
  await button(dialog, 'Decimal (MB/s)').click();
  const beginnings = { 'HTML report': /^<!doctype html/i, 'Excel workbook': /^PK/, CSV: /,/, JSON: /^\{/ };
  for (const [format, pattern] of Object.entries(beginnings))
    assert.match(String(await download(page, link(dialog, format))), pattern);
  const markdown = String(await download(page, link(dialog, 'Markdown')));
  assert.match(markdown, /MB\/s/);
  assert.doesNotMatch(markdown, /Random read/);
  await confirm(page, 'Close');
  await page.getByLabel('Save the table').first().click();
  assert.match(String(await download(page, link(page, 'CSV').first())), /Three-phase/);
}

async function importFiles(page) {
  const results = 'drive,test,value,unit\nOld drive,PCMark 8,4980,points\n';
  await link(page, 'Imports').click();
  await page
    .getByLabel('Files', { exact: true })
    .setInputFiles([fileOf('old.csv', results), fileOf('letter.txt', 'Dear')]);
  await button(page, 'Import').click();
  await seen(page, 'old.csv was imported');
  await seen(page, 'letter.txt was refused');
  const imported = row(panel(page, 'Imported files'), 'old.csv');
  assert.equal(String(await download(page, link(imported, 'Original'))), results);
  await imported.getByRole('link', { name: /^Run/ }).click();
  await seen(page.getByRole('heading', { level: 1 }), 'Imported');
  await seen(page, '4,980');
}

async function manageTraces(page) {
  const iolog = 'fio version 2 iolog\nf add\nf open\nf read 0 4096\nf write 8192 8192\nf close\n';
  await link(page, 'Traces').click();
  await button(page, 'Upload a trace…').click();
  await page.getByLabel('File').setInputFiles(fileOf('boot.iolog', iolog));
  await page.getByLabel('Name', { exact: true }).fill('my-boot');
  await confirm(page, 'Upload');
  await seen(row(page, 'my-boot'), '8 KiB');
  await button(row(page, 'my-boot'), 'Delete…').click();
  await confirm(page, 'Delete');
  await row(page, 'my-boot').waitFor({ state: 'detached' });
}

test('the dashboard turns runs into a review', async (t) => {
  const { lab, check } = await startDashboard(t);
  const { drives } = await lab.startAgent({ simulate: ['three-phase', 'small-cache'] });
  await lab.api.patch(`/drives/${drives[1].id}`, { label: MARKUP, spec: { tags: ['budget'] } });
  const runs = await Promise.all((await lab.submit(SUITE, drives)).map((run) => lab.finished(run)));

  await check('runs are found, compared and ranked, all in the URL', (page) => chooseAndCompare(page, runs));
  await check('a chart gives values, zooms and is saved', (page) => useChart(page, runs[0]));
  await check('a result is corrected, noted and excluded', (page) => judgeResult(page, lab, runs[0]));
  await check('a comparison is saved and exported', (page) => saveAndExport(page, lab, runs));
  await check('each uploaded file is imported or refused', { expected: /422/ }, importFiles);
  await check('a trace is added and deleted', manageTraces);
});
