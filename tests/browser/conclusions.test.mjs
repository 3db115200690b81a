// Scores, league tables and a run's summary.
import assert from 'node:assert/strict';
import test from 'node:test';

import { button, eventually, link, panel, seen, startDashboard, visit } from './support.mjs';

const PROFILES = ['two-stage', 'small-cache', 'gentle-drop', 'sawtooth', 'no-cache'];
const SUITE = {
  title: 'Shelf',
  method: { duration: '2s' },
  tests: [
    { id: 'read', kind: 'io', depth: [1, 2, 4, 8, 16, 32], block: ['4KiB', '8KiB'], share_preparation: true },
    { id: 'linear', kind: 'linear-write', sample_interval: '2s' },
  ],
};

test('the dashboard concludes', async (t) => {
  const { lab, step } = await startDashboard(t);
  const { drives } = await lab.startAgent({ simulate: PROFILES });
  await lab.api.put('/suites/shelf', SUITE);
  const runs = await Promise.all((await lab.submit('shelf', drives)).map((run) => lab.finished(run)));
  for (const [index, price] of [40, 400, 25].entries()) {
    await lab.api.patch(`/drives/${drives[index].id}`, { spec: { price, currency: 'EUR' } });
  }
  const compared = `/compare?runs=${runs.map(({ id }) => id)}`;

  await step('weights change the scores, and a claim leads to its figure', async (page) => {
    await visit(page, compared);
    await seen(page, /The best buy is Gentle drop|the best buy is Gentle drop/);
    await page.getByRole('figure', { name: /Price against score/ }).scrollIntoViewIfNeeded();
    await seen(page.locator('.point.marked'), 'Gentle drop');
    await page.getByLabel('Reads', { exact: true }).fill('3');
    await page.getByLabel('Reads', { exact: true }).press('Enter');
    await seen(page, 'reads^3');
    assert.match(page.url(), /weights=reads%3A3/);
    await page.getByRole('link', { name: /^The slowest after its cache/ }).click();
    await seen(page.locator('.result.open'), 'Linear write');
  });

  await step('crowded lines stand apart, and any figure can be charted', async (page) => {
    await visit(page, `${compared}&section=linear-write`);
    const figure = page.getByRole('figure', { name: /all drives/ });
    await figure.scrollIntoViewIfNeeded();
    await eventually(async () => (await figure.locator('.plot').count()) === PROFILES.length);
    await button(figure, 'Overlay').click();
    await eventually(async () => (await figure.locator('.plot').count()) === 1);
    await button(page, 'Chart another figure').click();
    await page.getByLabel('Figure to chart').selectOption('linear-slc-percent');
    await page.getByRole('figure', { name: /share/i }).waitFor();
  });

  await step("a long run opens on its summary, which leads to the suite's league", async (page) => {
    await visit(page, `/runs/${runs[1].id}`);
    await seen(panel(page, 'Standing'), '1 of 5');
    await seen(panel(page, 'Findings'), 'Linear write');
    await link(page, 'League table of shelf').click();
    await seen(panel(page, 'Scores').getByRole('row').nth(1), 'Small cache');
  });
});
