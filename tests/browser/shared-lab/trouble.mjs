// Trouble is shown, and stays until somebody has dealt with it.
import assert from 'node:assert/strict';

import { addScriptedBench, failNextJob } from '../../e2e/support/wire.mjs';
import { button, confirm, link, panel, randomReads, row, seen, visit } from '../support.mjs';

const concern = (page, text) => panel(page, 'Needs attention').getByRole('listitem').filter({ hasText: text });

async function acknowledgeFailure(page, { lab, bench, slowDrive }) {
  const [failed] = await lab.submit('reads', slowDrive);
  await failNextJob(bench, 'the cable fell out');
  const [next] = await lab.submit('reads', slowDrive, { hold: true });
  await lab.api.post(`/runs/${next.id}/cancel`);
  await visit(page, '/');
  await button(concern(page, `Run ${failed.id} failed: the cable fell out`), 'Acknowledge').click();
  await concern(page, 'the cable fell out').waitFor({ state: 'detached' });
  assert.equal((await lab.api.get(`/runs/${failed.id}`)).acknowledged_by, 'operator');
  assert.equal((await lab.api.request('POST', `/runs/${next.id}/acknowledge`)).status, 409);
}

async function retireBench(page, { lab }) {
  const bench = await addScriptedBench(lab, 'retired', 2);
  const drives = await lab.api.list('/drives?bench=retired');
  const [pausing] = await lab.submit(randomReads({ fills: 0, region: '1MiB' }), drives[0]);
  await bench.report(bench.recordsOf(await bench.nextJob()));
  const [working] = await lab.submit(randomReads({ fills: 0, region: '1MiB' }), drives[1], { priority: 1 });
  await bench.hello({ slots: 2 });
  await visit(page, '/');
  const cards = panel(page, 'Bench retired').getByRole('article');
  await cards.first().scrollIntoViewIfNeeded();
  await seen(cards, /^1\d:\d\d$/);
  await bench.hello({ leaving: true });
  await cards.getByText('Waiting for the bench').nth(1).waitFor();
  await lab.api.post(`/runs/${working.id}/cancel`);
  await cards.nth(1).waitFor({ state: 'detached' });

  await button(concern(page, 'retired'), 'Remove…').click();
  await button(page, 'Remove the bench').click();
  await seen(page.getByRole('dialog'), `First cancel the runs that wait for retired: ${pausing.id}`);
  await lab.api.post(`/runs/${pausing.id}/cancel`);
  await confirm(page, 'Remove the bench');
  await panel(page, 'Bench retired').waitFor({ state: 'detached' });
  assert.equal((await lab.api.request('POST', '/runs', { suite: 'reads', drives: [drives[0].id] })).status, 409);
  await bench.hello({ session: 'second' });
  await panel(page, 'Bench retired').waitFor();
}

async function checkSuite(page) {
  const type = (test) => page.getByLabel('Suite text').fill(`tests:\n  - {id: a, ${test}}\n`);
  await visit(page, '/suites/~new');
  await page.getByLabel('Name').fill('reads');
  await button(page, 'Save').click();
  await seen(page.getByRole('alert'), 'There is a suite called reads already');
  await type('kind: replay, trace: missing');
  await seen(page, 'the library has no trace called missing');
  assert.equal(await page.getByRole('alert').count(), 0, 'the old error is gone');
  await type('kind: io, pattern: random, read_percent: 100, block: 4MiB, depth: 1, region: 1MiB');
  await seen(page, /too small for a block of 4 MiB/);
  assert.equal(await page.getByText('No mistakes').count(), 0);

  await button(page, 'Discard').click();
  await confirm(page, 'Keep editing');
  assert.match(await page.getByLabel('Suite text').inputValue(), /4MiB/);
  await button(page, 'Discard').click();
  await confirm(page, 'Discard them');
  await link(page, 'New suite').waitFor();
}

async function nameUsers(page, { lab, runs }) {
  await lab.api.put('/suites/booting', { tests: [{ id: 'a', kind: 'replay', trace: ['app-calc', 'boot'] }] });
  await visit(page, '/traces');
  await button(row(page, 'boot'), 'Delete…').click();
  await link(page.getByRole('dialog'), 'booting').waitFor();
  await confirm(page, 'Cancel');
  await lab.api.put('/comparisons/uses-run', { runs: [runs[0].id] });
  await visit(page, `/runs/${runs[0].id}`);
  await button(page, 'Delete…').click();
  await link(page.getByRole('dialog'), 'uses-run').waitFor();
  await confirm(page, 'Cancel');
}

async function explainSkipsAndSpoils(page, { lab, bench, slowDrive }) {
  await visit(page, `/queue/new?drives=${slowDrive.id}&suite=review-2018`);
  await page.getByText(/^\d+ of \d+ trials will be skipped on Scripted drive/).waitFor();

  const [run] = await lab.submit(randomReads({ fills: 0, region: '1MiB' }), slowDrive);
  await bench.report(bench.recordsOf(await bench.nextJob()));
  await lab.api.post(`/runs/${run.id}/hold`);
  bench.clockNs += 3600e9;
  await bench.hello();
  await lab.api.post(`/runs/${run.id}/resume`);
  await visit(page, `/runs/${run.id}?tab=method`);
  await seen(row(page, 'Spoiled'), 'held for longer than its pause');
}

async function estimate(page, { lab, drives, runs, slowDrive }) {
  const planOf = async (drive, suite = 'reads') =>
    (await lab.api.post('/runs', { suite, drives: [drive.id], dry_run: true, nonstandard: true })).items[0];
  const isNear = (value, wanted, share) => Math.abs(value / wanted - 1) < share;
  const tookS = async (run) =>
    (await lab.api.list(`/runs/${run.id}/timeline`)).reduce((sum, item) => sum + item.length_s, 0);
  const again = await planOf(drives[1]);
  assert.deepEqual([again.estimate.basis, again.write_bytes], ['drive', runs[1].written_bytes]);
  // Estimates are in whole seconds, which can add two to the 1,470.
  assert.ok(isNear(again.expected_s, await tookS(runs[1]), 0.002));

  await lab.api.put('/suites/refills', randomReads({ fills: 2, region: '1GiB', duration: '9s' }));
  const alike = await planOf(drives[2], 'refills');
  assert.equal(alike.estimate.basis, 'model');
  assert.ok(isNear(alike.expected_s, await tookS(await lab.runSuite('refills', drives[2])), 0.2));

  const guessed = await planOf(slowDrive);
  await lab.api.patch(`/drives/${slowDrive.id}`, { spec: { claimed_write_bytes_per_s: 20e6 } });
  assert.ok((await planOf(slowDrive)).expected_s > guessed.expected_s + 90, '1 GiB at 10 MB/s');
  await visit(page, `/queue/new?drives=${drives[1].id},${slowDrive.id}&suite=reads`);
  await seen(page, `Estimated from this drive's earlier run #${runs[1].id}.`);
  await seen(page, 'Estimated from its spec sheet');
  assert.equal(guessed.estimate.basis, 'interface');
}

async function readAuditLog(page, { lab, runs, slowDrive }) {
  await lab.api.patch(`/drives/${slowDrive.id}`, { label: '', spec: { tbw_bytes: 6e14, notes: null } });
  const [imported] = (await lab.api.post('/imports?name=old.csv', 'drive,test,value,unit\nOld,Boot,12.5,s\n')).items;
  await lab.api.get('/backup');
  const entries = {
    [`/drives/${slowDrive.id}`]: 'Label: cleared · Notes: cleared · Endurance: 600 TBW',
    [`/runs/${runs[0].id}`]: 'run.queue',
    [`/runs/${imported.id}`]: 'import.add',
    [`/drives/${imported.drive}`]: 'import.add',
    '/tokens/bob': 'token.create',
    '/backup': 'backup.download',
  };
  for (const [subject, text] of Object.entries(entries)) {
    await visit(page, '/tokens');
    await visit(page, `/audit?subject=${subject}`);
    await row(page, text).first().waitFor();
  }
}

export const troubleSteps = {
  'a failure stays until it is acknowledged': acknowledgeFailure,
  'a bench that is away counts nothing down, and is removed': retireBench,
  'the editor warns of what cannot run, and asks before it discards': checkSuite,
  'a deletion names what uses the trace or the run': nameUsers,
  'skipped trials and a spoiled attempt say why': explainSkipsAndSpoils,
  'a plan is estimated from what is known, and says from what': estimate,
  'the audit log has cleared fields, claims as typed, creations and backups': readAuditLog,
};
