// What people expect of lists, links, forms, phones and paper.
import assert from 'node:assert/strict';

import { button, confirm, eventually, link, panel, randomReads, row, seen, visit } from '../support.mjs';

const runNumbers = async (page) =>
  (await page.locator('.run-link').allInnerTexts()).map((text) => parseInt(text.slice(1)));

async function sortAndShare(page) {
  const requests = async () =>
    (await page.locator('td[data-title=Requests]').allInnerTexts()).map((text) => Number(text.replaceAll(',', '')));
  await visit(page, '/traces');
  const falling = (await requests()).sort((a, b) => b - a);
  await button(page, 'Requests').click();
  assert.deepEqual(await requests(), falling);
  await button(page, 'Requests').click();
  assert.deepEqual(await requests(), falling.reverse());
  await button(page, 'MB').click();
  assert.equal(new URL(page.url()).search, '?sort=Requests&units=decimal');
  await button(page, 'MiB').click();

  await visit(page, '/traces/app-calc?units=decimal');
  await seen(page.locator('.stats'), /\d MB/);
  await link(page, 'Traces').first().click();
  await seen(row(page, 'app-calc'), /\d MiB/);
}

async function findRuns(page, { lab, runs }) {
  const [first, second] = runs.map(({ id }) => id);
  await lab.api.patch(`/runs/${first}`, { note: 'Überhitzt, ДИСК' });
  await lab.api.patch(`/runs/${second}`, { tags: ['lot-7', 'lot-7'] });
  assert.deepEqual((await lab.api.get(`/runs/${second}`)).own_tags, ['lot-7']);
  await visit(page, '/runs');
  const searches = { 'диск üBERHITZT': first, [`#${second} small`]: second, 'three reads desk-less': null };
  for (const [words, id] of Object.entries(searches)) {
    await page.getByLabel('Search runs').fill(words);
    await eventually(async () => (await runNumbers(page)).join() === String(id ?? ''));
  }
  await page.getByLabel('Search runs').fill('');
  await page.getByLabel('Filter by tag').selectOption('lot-7');
  await eventually(async () => (await runNumbers(page)).join() === String(second));
}

async function goBack(page, { runs }) {
  const tick = page.getByLabel(`Choose run ${runs[0].id}`, { exact: true });
  await visit(page, '/tokens');
  await visit(page, '/runs');
  await tick.check();
  const place = await page.evaluate(() => scrollY);
  assert.ok(place > 0, 'the list is longer than the window');
  await link(page, `#${runs[0].id} reads`).click();
  await panel(page, 'Timeline').waitFor();
  await page.evaluate(() => history.back());
  await tick.waitFor();
  assert.ok(await tick.isChecked());
  await page.waitForFunction((wanted) => scrollY === wanted, place);
}

async function watchSimulatedPause(page, { lab }) {
  const agent = await lab.startAgent({ bench: 'demo', simulate: ['no-cache'], flags: ['--simulation-speed', 20] });
  const [run] = await lab.submit(randomReads({ fills: 0, region: '1MiB', pause: '50m' }), agent.drives);
  await visit(page, `/runs/${run.id}`);
  const countdown = panel(page, 'Live').getByText(/^\d\d:\d\d$/);
  const before = await countdown.innerText();
  await eventually(async () => (await countdown.innerText()) < before);
  await agent.stop();
}

async function copyToken(page) {
  await visit(page, '/tokens');
  await button(page, 'New token…').click();
  await page.getByLabel('Name').fill('copied');
  await button(page, 'Make the token').click();
  await button(page.getByRole('group', { name: 'Token, to copy' }), 'Copy').click();
  await seen(page, 'Copied.');
  await confirm(page, 'Done');
}

async function markFields(page, { lab, drives }) {
  const marked = () => page.locator('[aria-invalid=true]').evaluateAll((all) => all.map(({ name }) => name));
  await visit(page, '/suites/~new');
  const refusals = { '   ': '“Name” cannot be blank', '..': 'starts with a letter', 'a b': "cannot be a suite's name" };
  for (const [name, message] of Object.entries(refusals)) {
    await page.getByLabel('Name').fill(name);
    await button(page, 'Save').click();
    await seen(page.getByRole('alert'), message);
    assert.deepEqual(await marked(), ['name']);
  }
  await visit(page, `/drives/${drives[0].id}`);
  await button(page, 'Edit').click();
  await page.getByLabel('Sequential read').fill('0');
  await page.getByLabel('Tags').fill('qlc, budget, qlc');
  await button(page, 'Save').click();
  await seen(page.getByRole('alert'), '“Sequential read (MB/s)” must be a number above 0, or empty');
  assert.deepEqual(await marked(), ['claimed_read_bytes_per_s']);
  await page.getByLabel('Sequential read').fill('');
  await button(page, 'Save').click();
  await button(page, 'Edit').waitFor();
  assert.deepEqual((await lab.api.get(`/drives/${drives[0].id}`)).spec.tags, ['qlc', 'budget']);
}

async function fitPhone(page, { lab, drives, runs }) {
  const { id } = drives[0];
  await lab.api.patch(`/drives/${id}`, { label: 'Long_label_without_spaces_'.repeat(4) });
  const desktop = page.viewportSize();
  await page.setViewportSize({ width: 375, height: 700 });
  const paths = [
    '/',
    '/drives',
    `/drives/${id}`,
    '/runs',
    `/runs/${runs[0].id}`,
    `/queue/new?drives=${id}&suite=reads`,
  ];
  for (const path of paths) {
    await visit(page, path);
    const tooWide = await page
      .locator('html, .table-frame')
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length);
    assert.equal(tooWide, 0, path);
  }
  await page.setViewportSize(desktop);
}

export const comfortSteps = {
  'tables are sorted, and the order and units are in the address': sortAndShare,
  'runs are found by words, number, note and tag': findRuns,
  'Back keeps the ticks and the place in the list': goBack,
  "a simulated drive's pause counts down": watchSimulatedPause,
  'a new token is copied': copyToken,
  'a refusal marks its field and speaks of its label': markFields,
  'long labels and the plan fit a phone': fitPhone,
};
