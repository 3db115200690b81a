// Saved comparisons keep what was saved, and links to comparisons outlive their runs.
import assert from 'node:assert/strict';

import { button, confirm, link, seen, visit } from '../support.mjs';

const heading = (page) => page.getByRole('heading', { level: 1 });
const idsOf = (runs) => runs.map(({ id }) => id);

async function save(page, fields) {
  await button(page, 'Save…').click();
  for (const [label, text] of Object.entries(fields)) await page.getByRole('dialog').getByLabel(label).first().fill(text);
}

async function mendFrozen(page, { lab, runs, colleague }) {
  const figuresOf = async (name) => (await lab.api.get(`/compare?name=${name}`)).rows;
  await lab.api.put('/comparisons/article', { runs: idsOf(runs), mode: 'frozen', title: 'Tow drives' });
  const published = await figuresOf('article');
  await lab.api.patch(`/results/${runs[0].results[0].id}`, { corrections: { iops: { value: 5, note: 'later' } } });
  await visit(page, '/compare?name=article');
  await save(page, { Title: 'Two drives' });
  await colleague.put('/comparisons/article', { runs: idsOf(runs), mode: 'frozen', title: 'Theirs' });
  await button(page.getByRole('dialog'), 'Save').click();
  await confirm(page, 'Replace it with mine');
  await seen(heading(page), 'Two drives');
  await save(page, { Name: 'copy', Title: 'A copy' });
  await confirm(page, 'Save');
  await seen(heading(page), 'A copy');
  assert.deepEqual([await figuresOf('article'), await figuresOf('copy')], [published, published]);

  await save(page, {});
  await page.getByLabel("Take today's figures").check();
  await confirm(page, 'Save');
  assert.notDeepEqual(await figuresOf('copy'), published);
}

async function keepWholeQuery(page, { lab, runs, drives }) {
  await lab.runSuite('reads', drives[0]);
  await visit(page, `/compare?runs=${idsOf(runs)}`);
  await button(page, 'Save…').waitFor();
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  await page.route(/\/compare\/charts\?.*group=drive/, (route) => answered.then(() => route.continue()), { times: 1 });
  await visit(page, `/compare?runs=${idsOf(runs)}&units=decimal&group=drive&weights=reads:2&reference=${runs[0].id}`);
  await page.locator('.comparison[aria-busy=true]').waitFor();
  assert.ok(await button(page, 'Save…').isDisabled(), 'the comparison before this one is not offered for saving');
  answer();
  await save(page, { Name: 'standing' });
  await page.getByRole('dialog').getByText('Sections').click();
  await page.getByRole('dialog').getByLabel('Spec sheets').uncheck();
  await confirm(page, 'Save');
  const saved = await lab.api.get('/comparisons/standing');
  assert.deepEqual([saved.runs, saved.group, saved.weights], [idsOf(runs), 'drive', 'reads:2']);

  const newer = await lab.runSuite('reads', drives[0]);
  await visit(page, '/tokens');
  await visit(page, `/compare?name=standing&reference=${runs[0].id}`);
  await seen(page, `Run ${newer.id}, of the same drive, takes its place.`);
  assert.equal(await button(page, 'MB').getAttribute('aria-pressed'), 'true');
  assert.equal(await link(page, 'Spec sheets').count(), 0);
}

async function followImportsAndTags(page, { lab, drives }) {
  const add = async (test) => (await lab.api.post('/imports', `drive,test,value,unit\nKept,${test},12.5,s\n`)).items[0].id;
  const first = await add('Boot');
  await lab.api.put('/comparisons/outside', { runs: [first] });
  await add('Resume');
  await visit(page, '/compare?name=outside&section=all');
  await seen(page.locator('.report'), 'Boot');
  assert.deepEqual((await lab.api.get('/comparisons/outside')).runs, [first]);

  await lab.api.patch(`/drives/${drives[0].id}`, { spec: { tags: ['shelf'] } });
  await visit(page, '/compare?tag=shelf&suite=reads&group=drive');
  await page.getByRole('list', { name: 'Runs compared' }).getByText(drives[0].model).waitFor();
  await save(page, { Name: 'shelf' });
  await confirm(page, 'Save');
  await lab.api.patch(`/drives/${drives[1].id}`, { spec: { tags: ['shelf'] } });
  assert.equal((await lab.api.get('/compare?name=shelf')).runs.length, 2);
}

async function openOldLink(page, { runs }) {
  await visit(page, `/compare?runs=${idsOf(runs)},999&section=specs`);
  await seen(page, 'Run 999 has been deleted');
  await seen(page, 'No spec sheet states anything');
  await visit(page, '/compare?runs=998,999');
  await seen(page.getByRole('alert'), /deleted/);
  await link(page, 'Choose other runs').waitFor();
}

async function sortAndPrint(page, { runs }) {
  await visit(page, '/tokens');
  await visit(page, `/compare?runs=${idsOf(runs)}&section=headline`);
  const table = page.locator('.report').first();
  await table.getByRole('button').first().click();
  await seen(table.locator('tbody tr').first(), '#1');
  await table.getByRole('button').first().click();
  await seen(table.locator('tbody tr').first(), '#2');

  await link(page, 'Everything').click();
  await page.getByRole('heading', { name: 'Spec sheets' }).waitFor();
  const undrawn = () => page.locator('.report-frame:not(:has(table)), figure > .plot-canvas').count();
  assert.ok((await undrawn()) > 0, 'what is far down waits to be seen');
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  assert.equal(await undrawn(), 0);
  await page.evaluate(() => dispatchEvent(new Event('afterprint')));
}

export const comparisonSteps = {
  'a comparison is sorted, and printed whole': sortAndPrint,
  'a link with a deleted run, or to empty spec sheets, says so': openOldLink,
  'a frozen comparison keeps its figures when it is mended or copied': mendFrozen,
  'a saved comparison keeps its runs, units, sections and weights': keepWholeQuery,
  'a saved comparison keeps its imports, and follows its tag': followImportsAndTags,
};
