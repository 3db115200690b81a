// A buyer's way through the dashboard: which drives failed, why, and whether the lot is sound.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { button, confirm, download, eventually, link, panel, row, seen, startDashboard, visit } from './support.mjs';

const SUITE = {
  method: { fills: 0, pause: '1s', region: '1GiB', duration: '2s', repeats: 2 },
  tests: [{ id: 'write', kind: 'io', read_percent: 0, depth: 32 }],
  limits: [{ test: 'write', metric: 'iops', min: 20000 }],
};

test('a lot in the dashboard', async (t) => {
  const { lab, step } = await startDashboard(t);
  const profile = (iops) => {
    const read = { speed: '520MiB/s', iops: 90000, latency: '100us' };
    const write = { speed: '400MiB/s', iops, latency: '30us' };
    return lab.writeFile(`${iops}.yaml`, JSON.stringify({ title: 'Alpha', capacity: '64GB', read, write }));
  };
  const { drives } = await lab.startAgent({ simulate: [...Array(7).fill(profile(60000)), profile(2000)] });
  const runs = await Promise.all((await lab.submit(SUITE, drives)).map((run) => lab.finished(run)));
  const slow = runs.find((run) => run.acceptance === 'fail');

  await step('the failed run is found, and says why', async (page) => {
    await visit(page, '/runs');
    await page.getByLabel('Acceptance', { exact: true }).selectOption('fail');
    await eventually(async () => (await page.getByLabel(/^Choose run \d/).count()) === 1);
    await row(page, slow.serial).getByRole('link', { name: `#${slow.id}` }).click();
    await seen(row(panel(page, 'Acceptance'), 'at least 20,000 IOPS'), 'Fail');
    await seen(panel(page, 'Means of the repeats'), /^± [\d.]+ IOPS · 2 repeats$/);
    assert.match(String(await download(page, link(page, 'JUnit'))), /failures="1"/);
  });

  await step('a limit is shown in words and units', async (page) => {
    await visit(page, `/suites/${slow.suite}`);
    await seen(page, 'write · IOPS: at least 20,000 IOPS');
  });

  await step('drives are chosen by the suite that they ran', async (page) => {
    await visit(page, `/drives?suite=${slow.suite}`);
    await button(page, 'Tag 8 drives…').waitFor();
    await page.getByLabel('Suite', { exact: true }).selectOption('quick');
    await seen(page, 'No drive matches');
  });

  await step('the lab shows only the tiles that are chosen, with their serials', async (page) => {
    await visit(page, '/');
    await page.getByLabel('Filter by firmware').selectOption(slow.firmware);
    await eventually(async () => (await page.getByRole('article').count()) === 1);
    await seen(page.getByRole('article'), slow.serial);
  });

  await step('an order for all that are ready takes only the drives shown', async (page) => {
    await visit(page, `/queue/new?firmware=${slow.firmware}`);
    await button(page, 'All ready').click();
    assert.equal(new URL(page.url()).searchParams.get('drives'), String(slow.drive));
  });

  await step('the drives shown are tagged at once', async (page) => {
    await visit(page, '/drives');
    await page.getByLabel('Filter by firmware').selectOption(slow.firmware);
    await button(page, 'Tag 1 drive…').click();
    await page.getByRole('dialog').getByRole('textbox').fill('return');
    await confirm(page, 'Save');
    assert.deepEqual((await lab.api.list('/drives?tag=return')).map(({ id }) => id), [slow.drive]);
  });

  await step('means have intervals, a whole row its mark, and a lot its outlier', async (page) => {
    await visit(page, `/compare?runs=${runs.map(({ id }) => id)}&section=headline`);
    const line = row(panel(page, 'Headline figures'), slow.serial);
    await seen(line, /± \d/);
    await seen(line, '#8');
    assert.match(await line.locator('th sup').getAttribute('title'), /Nonstandard/);
    await page.locator('.error-bar').first().waitFor();
    await page.getByLabel('Grouping').selectOption('model');
    await seen(page, `1 of the 8 drives stands out: ${slow.serial}.`);
    await page.getByRole('figure').first().scrollIntoViewIfNeeded();
    await seen(page.getByRole('figure'), 'Outliers of Alpha');
  });
});
