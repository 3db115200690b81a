// A day in the lab: queue, watch, reorder, cancel, admit, and look after drives and suites.
import assert from 'node:assert/strict';
import test from 'node:test';

import { MiB } from '../e2e/support/index.mjs';
import { describedDrive, ScriptedAgent } from '../e2e/support/scripted-agent.mjs';
import { button, confirm, eventually, link, panel, randomReads, row, seen, startDashboard } from './support.mjs';

const MARKUP = '<img src=x onerror=alert(1)> & "Диск"';

async function queueAndWatch(page, lab, drive) {
  await lab.api.put('/suites/long-read', randomReads({ fills: 0, pause: '1s', region: '16MiB', duration: '1h' }));
  await lab.api.patch(`/drives/${drive.id}`, { spec: { tbw_bytes: 16 * MiB * 100 } });
  await link(page.getByRole('article', { name: drive.model }), 'Queue a run').click();
  await page.getByRole('radio', { name: /long-read/ }).check();
  await seen(row(panel(page, '3. Plan'), drive.serial), '1%');
  assert.ok(await button(page, 'Queue 1 run…').isDisabled(), 'a nonstandard run needs consent');
  await page.getByLabel('Run it anyway').check();
  await button(page, 'Queue 1 run…').click();
  await seen(page.getByRole('dialog'), drive.serial);
  await page.keyboard.press('Enter');
  await button(page, 'Queue 1 run…').click();
  assert.deepEqual(await lab.api.list('/runs'), [], 'a stray Enter confirms nothing');
  await confirm(page, 'Erase 1 drive and queue');

  await seen(panel(page, 'Live'), /Measure · [\d,]+ IOPS/);
  await panel(page, 'Live').locator('canvas').waitFor();
  await seen(panel(page, 'Timeline'), '1 pause kept in full');
  await link(page, 'Lab').click();
  const card = page.getByRole('article', { name: drive.model });
  await seen(card, /[\d.]+ MiB\/s/);
  await seen(card, /\d+ °C/);
  await button(page, 'MB').click();
  await seen(card, /[\d.]+ MB\/s/);
  const [run] = await lab.api.list('/runs');
  assert.deepEqual([run.drive, run.suite, run.standard], [drive.id, 'long-read', false]);
}

async function manageQueue(page, lab, drive) {
  const ids = [];
  for (let count = 0; count < 3; count++) ids.push((await lab.submit('long-read', drive))[0].id);
  const [first, second, third] = ids;
  const rowOf = (id) => row(page, `#${id} long-read`);
  const order = async () => (await panel(page, 'Waiting').innerText()).match(/(?<=#)\d+/g).join();
  await link(page, 'Queue').click();
  await seen(rowOf(first), 'Another run has the drive');
  await button(rowOf(third), 'Move to the front').click();
  await eventually(async () => (await order()) === [third, first, second].join());
  await button(rowOf(third), 'Move down').click();
  await eventually(async () => (await order()) === [first, third, second].join());

  await button(rowOf(first), 'Hold').click();
  await seen(rowOf(first), 'Held');
  await button(rowOf(first), 'Resume').click();
  await seen(rowOf(first), 'Queued');
  for (const id of [first, 1]) {
    await button(rowOf(id), 'Cancel…').click();
    await confirm(page, 'Cancel the run');
    await lab.finished(id, 'cancelled');
  }
  await lab.untilRun(third, (run) => run.state === 'running');
  assert.equal((await lab.api.get(`/runs/${second}`)).state, 'queued', 'the daemon follows the order shown');
  await page.goto('/runs/1');
  await link(page, 'Repeat').click();
  await seen(panel(page, '3. Plan'), drive.serial);
}

async function editSpecSheet(page, lab, drive) {
  await page.goto(`/drives/${drive.id}`);
  await button(page, 'Edit').click();
  await page.getByLabel('Label').fill(MARKUP);
  await page.getByLabel('Sequential read (MB/s)').fill('3400');
  await page.getByLabel('Endurance (TBW)').fill('');
  await page.getByLabel('Heatsink').selectOption('No');
  await page.getByLabel('Tags').fill('budget, qlc');
  await page.getByLabel('Price', { exact: true }).fill('49.9');
  await button(page, 'Save').click();
  await seen(page.getByRole('alert'), 'currency');
  await page.getByLabel('Currency').fill('eur');
  await lab.api.patch(`/drives/${drive.id}`, { spec: { notes: 'from a colleague' } });
  await button(page, 'Save').click();
  await seen(panel(page, 'Spec sheet'), '3,400 MB/s');
  await seen(page.getByRole('heading', { level: 1 }), MARKUP);
  assert.deepEqual((await lab.api.get(`/drives/${drive.id}`)).spec, {
    claimed_read_bytes_per_s: 3.4e9,
    heatsink: false,
    tags: ['budget', 'qlc'],
    price: 49.9,
    currency: 'EUR',
    notes: 'from a colleague',
  });
  await seen(panel(page, 'History'), drive.firmware);
}

async function editSuite(page, lab) {
  await page.goto('/suites/quick');
  await link(page, 'Copy').click();
  const name = page.getByLabel('Name');
  await name.fill('long-read');
  const lines = ['title: Mine', 'tests:', '  - id: write', '    kind: io', '    pattern: random'];
  const text = (block) => [...lines, `    block: ${block}`, '    read_percent: 0', '    depth: 1'].join('\n');
  await page.getByLabel('Suite text').fill(text('4 apples'));
  assert.match(await page.locator('.editor li:nth-child(6) mark').innerText(), /apples/);
  await page.getByLabel('Suite text').fill(text('8KiB'));
  await seen(page, 'No mistakes');
  await button(page, 'Save').click();
  await seen(page, 'There is a suite called long-read already');
  await page.reload();
  await name.fill('mine');
  await button(page, 'Save').click();
  await link(page, 'Edit').waitFor();
  assert.equal((await lab.api.get('/suites/mine')).text, text('8KiB'), 'the draft survived the reload');
}

async function admitDrive(page, lab) {
  const drives = [describedDrive('S0', { state: 'refused', reason: 'it waits to be admitted', admittable: true })];
  const bench = new ScriptedAgent(lab, { bench: 'with-bay', drives });
  await bench.hello();
  await button(panel(page, 'Needs attention'), 'Admit…').click();
  await page.getByLabel('Serial number').fill('S1');
  await button(page, 'Admit for erasing').click();
  await seen(page.getByRole('dialog').getByRole('alert'), /serial/i);
  await page.getByLabel('Serial number').fill('S0');
  await confirm(page, 'Admit for erasing');
  assert.deepEqual((await bench.poll()).admit, [{ drive: 'S0', serial: 'S0' }]);
}

async function showTrouble(page, lab) {
  const bench = new ScriptedAgent(lab, { bench: 'troubled' });
  await bench.hello();
  const [run] = await lab.submit(
    randomReads({ fills: 0, region: '1MiB' }),
    await lab.api.list('/drives?bench=troubled'),
  );
  const end = ({ job }, outcome, error) => bench.report([{ job, seq: 1, type: 'job-end', outcome, error }]);
  await end(await bench.prepareAndPause(), 'spoiled', 'another program wrote to it');
  await end(await bench.prepareAndPause(), 'failed', MARKUP);
  await seen(panel(page, 'Needs attention'), `Run ${run.id} failed`);
  await panel(page, 'Needs attention').getByRole('link').first().click();
  await seen(page.getByRole('alert'), MARKUP);
  await page.getByRole('button', { name: /Attempt 2/ }).click();
  await seen(page.locator('.result.open'), 'another program wrote to it');
  await link(page, 'Method').click();
  await seen(row(page, 'Spoiled'), 'another program wrote to it');
  await seen(row(page, 'Attempt 2'), 'Failed');
}

test('the dashboard runs a lab', async (t) => {
  const { lab, check } = await startDashboard(t);
  await check('an empty lab says how to begin', (page) => seen(page, 'No bench has connected yet'));

  const agent = await lab.startAgent({
    drives: [lab.scratchFile('disk', 16 * MiB)],
    simulate: ['three-phase'],
    flags: ['--simulation-speed', 2],
  });
  const [file, drive] = agent.drives;
  await check('a run is planned, confirmed and watched live', (page) => queueAndWatch(page, lab, drive));
  await check('runs are reordered, held, cancelled and repeated', (page) => manageQueue(page, lab, drive));
  await check('a pause counts down', async (page) => {
    await lab.submit(randomReads({ fills: 0, pause: '15m', region: '1MiB' }), file);
    const countdown = page.getByRole('article', { name: file.model, exact: true }).getByText(/^1\d:\d\d$/);
    const before = await countdown.innerText();
    await eventually(async () => (await countdown.innerText()) < before);
  });
  await check('a spec sheet is edited', { expected: /422/ }, (page) => editSpecSheet(page, lab, drive));
  await check('a suite is copied, with a mistake at its line', { expected: /412|422/ }, (page) => editSuite(page, lab));
  await check('a drive is admitted by its serial', { expected: /422/ }, (page) => admitDrive(page, lab));
  await check('a failure gets attention, and shows each attempt', (page) => showTrouble(page, lab));
  await check('it shows when it is stale, and reconnects', { expected: /net::ERR/ }, async (page) => {
    await lab.daemon.stop();
    await seen(page.getByRole('alert'), 'No word from the daemon');
    await lab.startDaemon();
    await lab.api.patch(`/drives/${file.id}`, { label: 'After the outage' });
    await page.getByRole('article', { name: 'After the outage' }).waitFor();
    assert.equal(await page.getByRole('alert').count(), 0);
  });
});
