import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

import { Lab, MiB, startLab, until } from './support/index.mjs';
import { assertHolds } from './support/releases.mjs';

const FIXTURES = new URL('../fixtures/stores/', import.meta.url);
const MIGRATIONS = new URL('../../db/migrations/', import.meta.url);
const unpack = (name) => gunzipSync(fs.readFileSync(new URL(name, FIXTURES)));

const formats = fs.readdirSync(FIXTURES).flatMap((name) => /^format-(\d+)\.db\.gz$/.exec(name)?.[1] ?? []);

test('the present format has its fixture', () => {
  assert.ok(formats.includes(String(fs.readdirSync(MIGRATIONS).length)), 'run tests/fixtures/make-store.mjs');
});

for (const format of formats) {
  test(`a store of format ${format} opens whole, and its queue goes on`, async (t) => {
    const lab = new Lab(t);
    fs.mkdirSync(lab.data);
    fs.writeFileSync(`${lab.data}/ssdlab.db`, unpack(`format-${format}.db.gz`));
    await lab.startDaemon();
    for (const [path, kept] of Object.entries(JSON.parse(unpack(`format-${format}.json.gz`)))) {
      assertHolds(await lab.api.get(path), kept, path);
    }
    const [held] = await lab.api.list('/runs?state=held');
    await lab.startAgent({ simulate: ['two-stage'] });
    await lab.api.post(`/runs/${held.id}/resume`);
    await lab.finished(held);
  });
}

test('deleting a run gives its space back', async (t) => {
  const lab = await startLab(t);
  const { drives } = await lab.startAgent({ simulate: ['two-stage'] });
  const run = await lab.runSuite({ tests: [{ id: 'long', kind: 'io', duration: '10h', sample_interval: '100ms' }] }, drives[0]);
  const sizeAtRest = async () => {
    await lab.restartDaemon('SIGTERM');
    return fs.statSync(`${lab.data}/ssdlab.db`).size;
  };
  assert.ok((await sizeAtRest()) > 4 * MiB);
  await lab.api.delete(`/runs/${run.id}`);
  await until(() => fs.statSync(`${lab.data}/ssdlab.db`).size < 2 * MiB, 'the file to shrink');
});
