// What is done is what was confirmed, whatever a colleague or a second click does meanwhile.
import assert from 'node:assert/strict';

import { assertProblem, connect, head, TINY_SUITE } from '../../e2e/support/wire.mjs';
import {
  button,
  confirm,
  eventually,
  fileOf,
  link,
  panel,
  randomReads,
  row,
  seen,
  signIn,
  visit,
} from '../support.mjs';

const conflict = (page) => page.getByRole('dialog', { name: 'Someone else changed this meanwhile' });
const iolog = (reads) => `fio version 2 iolog\nf add\nf open\n${'f read 0 4096\n'.repeat(reads)}`;

async function queueChangedSuite(page, { lab, drives, colleague }) {
  await lab.api.put('/suites/shifting', randomReads({ duration: '5s' }));
  await visit(page, `/queue/new?drives=${drives[0].id}&suite=shifting`);
  await button(page, 'Queue 1 run…').click();
  await colleague.put('/suites/shifting', randomReads({ duration: '6s' }));
  await button(page, 'Erase 1 drive and queue').click();
  await seen(page.getByRole('dialog'), 'it is at version 2, not 1');
  assert.deepEqual(await lab.api.list('/runs?suite=shifting'), []);
  await confirm(page, 'Cancel');
  await seen(page, 'shifting has changed since you opened this page');
  await button(page, 'Queue 1 run…').click();
  await confirm(page, 'Erase 1 drive and queue');
  await link(page, 'shifting, version 2').waitFor();

  await colleague.put('/suites/shifting', randomReads({ duration: '7s' }));
  await link(page, 'Repeat').click();
  await seen(page, 'shifting has changed since that run');
}

async function editOneSuiteTwice(page, { lab, colleague }) {
  const text = (title) => `title: ${title}\ntests:\n  - {id: write, kind: linear-write}\n`;
  const stored = () => lab.api.get('/suites/contested');
  await lab.api.put('/suites/contested', text('First'));
  await visit(page, '/suites/contested?edit=true');
  await page.getByLabel('Suite text').fill(text('Mine'));
  await colleague.put('/suites/contested', text('Theirs'));
  await button(page, 'Save').click();
  assert.equal(await conflict(page).locator('.changed').first().textContent(), 'title: Theirs');
  await confirm(page, 'Back to editing');
  assert.equal((await stored()).title, 'Theirs');
  await button(page, 'Save').click();
  await confirm(page, 'Replace it with mine');

  await link(row(panel(page, 'Versions'), 'bob'), 'Version 2').click();
  await button(page, 'Restore this version').click();
  await seen(page, 'Restored version 2, as version 4');
  assert.equal((await stored()).title, 'Theirs');
}

async function editOneNoteTwice(page, { lab, runs, colleague }) {
  const path = `/runs/${runs[0].id}`;
  await visit(page, path);
  await button(page, 'Note…').click();
  await page.getByRole('textbox', { name: 'Note' }).fill('mine');
  await colleague.patch(path, { note: 'Überhitzt on the desk' });
  await button(page, 'Save').click();
  await seen(conflict(page), 'Überhitzt on the desk');
  await button(page, 'Back to editing').click();
  await confirm(page, 'Cancel');
  assert.equal((await lab.api.get(path)).note, 'Überhitzt on the desk');
}

async function refuseStaleWrites(page, { lab, runs, drives }) {
  await lab.api.put('/traces/tagged', iolog(1));
  const edits = [
    ['PUT', '/suites/contested', TINY_SUITE],
    ['PATCH', `/drives/${drives[2].id}`, { spec: { notes: 'n' } }],
    ['PATCH', `/runs/${runs[1].id}`, { tags: ['n'] }],
    ['PATCH', `/results/${runs[1].results[0].id}`, { note: 'n' }],
    ['PATCH', '/traces/tagged', { description: 'n' }],
  ];
  for (const [method, path, body] of edits) {
    const condition = { 'If-Match': (await lab.api.request('GET', path)).headers.get('etag') };
    const { headers } = await lab.api.request(method, path, body, condition);
    assertProblem(await lab.api.request(method, path, body, condition), 412, /changed since you read it/);
    await lab.api.call(method, path, body, { 'If-Match': headers.get('etag') });
  }
}

async function cancelUpload(page, { lab }) {
  const { hash } = await lab.api.put('/traces/boot?description=Recorded%20in%20May', iolog(1));
  await visit(page, '/traces');
  const send = async (text) => {
    await button(page, 'Upload a trace…').click();
    await page.getByLabel('File').setInputFiles(fileOf('boot.iolog', text));
    await page.getByLabel('Name', { exact: true }).fill('boot');
    await page.getByLabel('Replace').check();
    await button(page, 'Upload').click();
  };
  // The next upload is held up, as on a slow network.
  await page.evaluate(() => {
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function () {
      XMLHttpRequest.prototype.send = send;
      this.abort = () => {
        window.wasAborted = true;
        this.onabort();
      };
    };
  });
  await send(iolog(2));
  await page.getByLabel('Progress of the upload').waitFor();
  await confirm(page, 'Cancel');
  await page.waitForFunction(() => window.wasAborted);

  // Sent whole, but called off before the daemon has converted it.
  const large = iolog(100_000);
  const socket = await connect(
    lab,
    head('PUT', '/traces/boot', lab.token('operator'), { 'Content-Length': large.length }),
  );
  socket.end(large);
  await eventually(() => socket.isClosed);
  assert.equal((await lab.api.get('/traces/boot')).hash, hash);

  await send(iolog(3));
  await seen(page, 'Replaced boot');
  await link(page, 'boot').click();
  await seen(page, 'Recorded in May');
  await seen(page, '3 requests');
}

async function signInElsewhere(page, { lab, colleague }) {
  const other = await page.context().newPage();
  await signIn(other, colleague.token);
  await seen(page.locator('.sidebar'), 'bob (operator)');
  const stale = { 'X-Ssdlab-Caller': 'operator' };
  assertProblem(await colleague.request('DELETE', '/traces/boot', undefined, stale), 409, /signed in as bob/);
  await button(other, 'Sign out').click();
  await other.close();
  await page.getByLabel('Token').fill(lab.token('operator'));
  await button(page, 'Sign in').click();
  await seen(page.getByRole('status'), 'Live');
}

async function clickTwice(page, { lab, slowDrive }) {
  const ids = [];
  for (let count = 0; count < 4; count++) ids.push((await lab.submit('reads', slowDrive))[0].id);
  const [, first, second, third] = ids;
  const rowOf = (id) => row(page, `#${id} reads`);
  const order = async () => (await panel(page, 'Waiting').innerText()).match(/(?<=#)\d+/g).join();
  await visit(page, '/queue');
  await button(rowOf(third), 'Move up').click();
  await eventually(async () => (await order()) === [first, third, second].join());
  await page.mouse.down();
  await page.mouse.up();
  await eventually(async () => (await order()) === [third, first, second].join());

  await button(rowOf(second), 'Hold').click();
  await button(rowOf(second), 'Resume').dispatchEvent('click', { detail: 2 });
  await button(rowOf(third), 'Cancel…').click();
  assert.equal((await lab.api.get(`/runs/${second}`)).state, 'held');
  await confirm(page, 'Keep it');
  for (const id of ids) await lab.api.post(`/runs/${id}/cancel`);
}

async function cancelAsItStarts(page, { lab, bench, slowDrive }) {
  const [run] = await lab.submit('reads', slowDrive);
  await visit(page, '/queue');
  await button(row(panel(page, 'Waiting'), `#${run.id} `), 'Cancel…').click();
  await endJob(bench, 'cancelled');
  await page.locator('[aria-label="Under way"]').getByText(`#${run.id} reads`).waitFor();
  await seen(page.getByRole('dialog'), `${slowDrive.path} on scripted`);
  await page.getByRole('dialog').getByText(slowDrive.serial, { exact: true }).waitFor();
  await confirm(page, 'Cancel the run');
  await lab.finished(run, 'cancelled');
  await endJob(bench, 'cancelled');
}

async function endJob(bench, outcome) {
  const { job } = await bench.nextJob();
  await bench.report([{ job, seq: 1, type: 'job-end', outcome }]);
}

export const confirmedSteps = {
  'a suite that changed after it was planned is not queued': queueChangedSuite,
  "a suite's second save shows the first, and any version is restored": editOneSuiteTwice,
  "a colleague's note is not overwritten unseen": editOneNoteTwice,
  'all that can be edited refuses a stale If-Match': refuseStaleWrites,
  'a cancelled upload replaces nothing, and a replaced trace keeps its description': cancelUpload,
  "a tab follows another's sign-in and sign-out": signInElsewhere,
  'a second click does not undo the first': clickTwice,
  'the question about a run stays when the run starts': cancelAsItStarts,
};
