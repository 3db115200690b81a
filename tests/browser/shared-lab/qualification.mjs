// Damage is drawn, and a drive is destroyed only by one who says so.
import assert from 'node:assert/strict';

import { button, confirm, panel, row, seen, visit } from '../support.mjs';

const BARE = { fills: 0, trim: false, pause: '0s' };
const WORN = `
title: Worn
capacity: 10GB
read: {speed: 500MiB/s, iops: 90000, latency: 100us}
write: {speed: 400MiB/s, iops: 60000, latency: 30us}
damage: {kind: stale, at: 1GiB, size: 8KiB}
wear: {life: 1PB}
`;

async function wearAndDamage(page, { lab }) {
  const agent = await lab.startAgent({ bench: 'wear', simulate: [lab.writeFile('worn.yaml', WORN)] });
  const [drive] = agent.drives;
  const run = await lab.runSuite({ method: BARE, tests: [{ id: 'data', kind: 'integrity' }] }, drive);
  await visit(page, `/runs/${run.id}?result=${run.results[0].id}`);
  const map = panel(page, 'Map of the drive');
  await seen(row(map, 'Stale'), '1,073,741,824');
  assert.equal(await map.locator('.damage-map .stale').count(), 1);
  await visit(page, `/drives/${drive.id}`);
  await panel(page, 'Health over time').getByRole('figure', { name: 'Written' }).waitFor();

  await visit(page, `/queue/new?drives=${drive.id}&suite=endurance`);
  await seen(page, 'This run will destroy the drive');
  await button(page, 'Queue 1 run…').click();
  await page.getByLabel('Hold until I resume').check();
  await button(page, 'Erase 1 drive and queue').click();
  assert.deepEqual(await lab.api.list('/runs?suite=endurance'), []);
  await page.getByLabel('I want to destroy this drive').check();
  await confirm(page, 'Erase 1 drive and queue');
  const [queued] = await lab.api.list('/runs?suite=endurance');
  await lab.api.post(`/runs/${queued.id}/cancel`);
  await agent.stop();
}

export const qualificationSteps = {
  'damage is mapped, health is charted, and destroying a drive must be confirmed': wearAndDamage,
};
