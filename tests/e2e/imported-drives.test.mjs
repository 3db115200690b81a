// What becomes of imported files' drives, and the commands and previews around an import.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startLab } from './support/index.mjs';
import { assertProblem } from './support/wire.mjs';

const CRYSTAL = 'Sequential Read : 510.000 MB/s\n';
const speedAt = (second) => (second < 10 ? 900 : 300);
const SERIES = `s,Lesen (MB/s)\n${Array.from({ length: 40 }, (_, second) => `${second},${speedAt(second)}`).join('\n')}`;

async function command(lab, ...words) {
  const { code, stdout, stderr } = await lab.cli(words.map(String));
  assert.equal(code, 0, stderr);
  return stdout;
}

async function previewsAndAsks(lab) {
  const path = '/imports/preview?model=Asked&kind=linear-write&capacity=500GB';
  const asked = await lab.api.post(path, SERIES);
  assert.match(asked.refusal, /give the speed column/);
  assert.deepEqual([asked.table.headings, asked.table.time_column, asked.table.speed_column], [['s', 'Lesen (MB/s)'], 1, null]);
  const answered = await lab.api.post(`${path}&speed_column=2`, SERIES);
  assert.deepEqual([answered.refusal, answered.series.written_bytes, answered.runs[0].drive], [null, 18e9, null]);
  assert.deepEqual(await lab.api.list('/imports'), []);
}

async function correctsCapacity(lab) {
  const [run] = (await lab.api.post('/imports?model=Sized&kind=linear-write&capacity=5GB&speed_column=2', SERIES)).items;
  assert.deepEqual(run.results[0].flags.map(({ code }) => code), ['beyond-capacity']);
  assertProblem(await lab.api.request('PATCH', `/drives/${run.drive}`, { capacity_bytes: 256e6 }), 422, /70.* times the capacity/);
  await command(lab, 'drives', 'capacity', 'Sized', '90GB');
  const { capacity_bytes: capacity, results: [result] } = await lab.api.get(`/runs/${run.id}`);
  assert.deepEqual([capacity, result.flags, result.metrics.slc_percent], [90e9, [], 10]);
}

async function renamesMergesAndRemoves(lab) {
  const file = lab.writeFile('crystal.txt', CRYSTAL);
  await command(lab, 'import', file, '--model', 'Alhpa');
  await command(lab, 'drives', 'rename', 'Alhpa', 'Alpha');
  assert.match(await command(lab, 'import', file, '--model', 'ALPHA'), /already there/);
  await command(lab, 'import', file, '--model', 'Beta');
  await lab.api.post('/imports', 'drive,NAND\nBeta,TLC\n');
  assert.match((await lab.cli(['drives', 'rename', 'Beta', 'alpha'])).stderr, /merge this one into it/);
  const merged = JSON.parse(await command(lab, 'drives', 'merge', 'Beta', 'Alpha', '--json'));
  const runs = await lab.api.list(`/runs?drive=${merged.id}`);
  assert.deepEqual([merged.spec, runs.length], [{ claimed_nand: 'TLC' }, 2]);
  assert.match(await command(lab, 'runs', runs[0].id), /510 MB\/s/);
  assert.match((await lab.cli(['drives', 'remove', 'Alpha'])).stderr, /has 2 runs/);
  await command(lab, 'drives', 'remove', 'Alpha', '--with-runs');
  assert.deepEqual(await lab.api.list('/drives?search=alpha'), []);
}

async function joinsOwnDrive(lab) {
  const { drives: [own] } = await lab.startAgent({ simulate: ['two-stage'] });
  await lab.api.patch(`/drives/${own.id}`, { label: 'Свой' });
  const [named] = JSON.parse(await command(lab, 'import', lab.writeFile('own.txt', CRYSTAL), '--drive', 'Свой', '--json')).items;
  const [listed] = (await lab.api.post('/imports', 'drive,test,value,unit\nСВОЙ,Boot,12,s\n')).items;
  for (const run of [named, listed]) assert.deepEqual([run.drive, run.target, run.bench], [own.id, 'imported', null]);
  assert.equal((await lab.api.get(`/drives/${own.id}`)).target, 'simulated');
  const measured = await lab.runSuite({ tests: [{ id: 'read', kind: 'io' }] }, own);
  const { runs } = await lab.api.get(`/compare?runs=${listed.id},${measured.id}`);
  assert.deepEqual(runs.map(({ standard }) => standard), [true]);
  assertProblem(await lab.api.request('DELETE', `/drives/${own.id}?with_runs=true`), 409, /only an imported drive/);
  assertProblem(await lab.api.request('PATCH', `/drives/${own.id}`, { model: 'Other' }), 409, /only an imported drive/);
  assertProblem(await lab.api.request('POST', '/imports?drive=999', CRYSTAL), 422, /none with the number 999/);
}

async function addsUpLogs(lab) {
  const log = Array.from({ length: 20 }, (_, second) => `${(second + 1) * 1000}, 102400, 1, 0, 0\n`).join('');
  const files = [1, 2].map((job) => lab.writeFile(`w_bw.${job}.log`, log));
  const flags = ['--model', 'Logs', '--kind', 'linear-write', '--capacity', '500GB'];
  const [{ results }] = JSON.parse(await command(lab, 'import', ...files, ...flags, '--json')).items;
  assert.deepEqual([results[0].metrics.sustained_bytes_per_s, results[0].flags], [200 * 2 ** 20, []]);
  assert.match(await command(lab, 'import', ...files, ...flags), /already there/);
  assert.match(await command(lab, 'import', files[0], ...flags), /1 of at least 2 fio jobs/);
}

test('imports and their drives', async (t) => {
  const lab = await startLab(t);
  await t.test('a preview lists the columns, and stores nothing', () => previewsAndAsks(lab));
  await t.test('a wrong capacity is flagged, and can be corrected', () => correctsCapacity(lab));
  await t.test('a drive is renamed, merged and removed', () => renamesMergesAndRemoves(lab));
  await t.test("an import can be of the lab's own drive", () => joinsOwnDrive(lab));
  await t.test("a run's logs are added up, and a part of them is flagged", () => addsUpLogs(lab));
});
