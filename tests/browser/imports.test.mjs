// Previews, the choice of columns, imported drives, and job files in the suite editor.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { button, confirm, panel, seen, startDashboard, visit } from './support.mjs';

const fileOf = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const rowsOf = (row) => Array.from({ length: 40 }, (_, second) => `${row(second)}\n`).join('');
const field = (page, label) => page.getByLabel(label, { exact: true });
const choice = (page, name) => page.locator(`select[name=${name}]`);

async function choosesColumns(page) {
  await visit(page, '/imports');
  const table = `s,A (MB/s),B (MB/s)\n${rowsOf((second) => `${second},7,${second < 10 ? 900 : 300}`)}`;
  await field(page, 'Files').setInputFiles(fileOf('two.csv', table));
  await field(page, 'Drive model').fill('Alhpa');
  await choice(page, 'kind').selectOption('linear-write');
  await field(page, 'Capacity of the drive').fill('500GB');
  await seen(panel(page, 'Preview'), 'give the speed column');
  await choice(page, 'speed_column').selectOption('3');
  await seen(panel(page, 'Preview'), 'It writes 16.8 GiB in 40 s');
  await button(page, 'Import').click();
  await seen(page, 'two.csv was imported');
  await button(page, 'Import').click();
  await seen(page, 'two.csv was already there');
}

async function addsUpLogs(page) {
  const log = rowsOf((second) => `${(second + 1) * 1000}, 102400, 1, 0, 0`);
  await field(page, 'Files').setInputFiles([1, 2].map((job) => fileOf(`w_bw.${job}.log`, log)));
  await field(page, 'Drive model').fill('Beta');
  await seen(panel(page, 'Preview'), 'a new imported drive, Beta');
  await seen(panel(page, 'Preview'), 'It writes 7.81 GiB in 40 s');
  await button(page, 'Import').click();
  await seen(page, 'and others.zip was imported');
}

async function keepsImportedDrives(page, lab) {
  await visit(page, '/drives/1');
  await button(page, 'Rename or resize…').click();
  await field(page.getByRole('dialog'), 'Model').fill('Alpha');
  await field(page, 'Capacity, GB').fill('250');
  await confirm(page, 'Save');
  await visit(page, '/drives/2');
  await button(page, 'Merge…').click();
  await choice(page, 'into').selectOption('1');
  await confirm(page, 'Merge');
  await seen(page.getByRole('heading', { level: 1 }), 'Alpha');
  const runs = await lab.api.list('/runs');
  assert.deepEqual(runs.map((run) => [run.model, run.capacity_bytes]), [['Alpha', 250e9], ['Alpha', 250e9]]);
  await button(page, 'Delete…').click();
  await confirm(page, 'Delete it');
  assert.deepEqual(await lab.api.list('/drives'), []);
}

async function showsJobFileAsSuite(page, lab) {
  const savedByWindows = Buffer.from('\ufeff[log]\r\nrw=write\r\nbs=64k\r\nruntime=30\r\n', 'utf16le');
  await visit(page, '/suites/~new');
  await field(page, 'Or open a file').setInputFiles(fileOf('db.fio', savedByWindows));
  assert.match(await field(page, 'The suite that it becomes').inputValue(), /block: 64KiB/);
  await field(page, 'Name').fill('db');
  await button(page, 'Save').click();
  await seen(page, 'Saved db.');
  assert.match((await lab.api.get('/suites/db')).text, /kind: workload/);
}

test('imports in the dashboard', async (t) => {
  const { lab, step } = await startDashboard(t);
  await step('a preview asks for the column, and draws the series', choosesColumns);
  await step('the logs of a run go together', addsUpLogs);
  await step('an imported drive is renamed, merged and deleted', (page) => keepsImportedDrives(page, lab));
  await step('the editor shows what a job file becomes', (page) => showsJobFileAsSuite(page, lab));
});
