// A buyer's lot: choosing many drives and runs, judging them, and finding the odd ones.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { startLab } from './support/index.mjs';

const METHOD = { fills: 0, pause: '1s', region: '1GiB', duration: '5s' };
const WRITE = { id: 'write', kind: 'io', read_percent: 0, depth: 32 };

let lab, east, west;

function profile(name, iops, title = 'Alpha') {
  const read = { speed: '520MiB/s', iops: 90000, latency: '100us' };
  const write = { speed: '400MiB/s', iops, latency: '30us' };
  return lab.writeFile(`${name}.yaml`, JSON.stringify({ title, capacity: '64GB', read, write }));
}

before(async () => {
  lab = await startLab(null);
  const [sound, slow] = [profile('sound', 60000), profile('slow', 2000)];
  east = (await lab.startAgent({ bench: 'east', simulate: [...Array(9).fill(sound), profile('beta', 60000, 'Beta')] })).drives;
  west = (await lab.startAgent({ bench: 'west', simulate: [slow, slow] })).drives;
  await lab.api.put('/suites/plain', { title: 'Plain', method: METHOD, tests: [WRITE] });
});
after(() => lab.close());

async function cli(status, ...words) {
  const { code, stdout, stderr } = await lab.cli(words);
  assert.equal(code, status, stderr);
  return stdout + stderr;
}

const ids = async (path) => (await lab.api.list(path)).map((item) => item.id).sort((a, b) => a - b);
const idsOf = (items) => items.map((item) => item.id);

test('drives and runs are chosen, tagged and labelled many at a time', async () => {
  await cli(0, 'drives', 'tag', '--model', 'Alpha', 'lot-42');
  await cli(0, 'drives', 'tag', east[0].serial, 'lot-42', '--remove');
  assert.deepEqual(await ids('/drives?tag=lot-42'), idsOf([...east.slice(1, 9), ...west]));
  assert.deepEqual(await ids(`/drives?tag=lot-42&firmware=${west[0].firmware}`), idsOf(west));
  assert.deepEqual(await ids('/drives?tag=lot'), []);
  await cli(0, 'drives', 'tag', east[0].id, 'lot-42');

  // Neither an unset variable nor a stray flag may widen what is erased.
  assert.match(await cli(1, 'submit', 'plain', '--tag', '', '--nonstandard'), /--tag is empty/);
  assert.match(await cli(1, 'submit', 'plain', east[0].id, '--bench', 'west'), /either name the drives/);
  assert.match(await cli(1, 'submit', 'plain', '--tag', 'lot-43'), /choose no drives/);
  assert.match(await cli(0, 'submit', 'plain', '--bench', 'west', '--nonstandard', '--watch'), new RegExp(west[1].serial));
  const runs = await ids('/runs');
  assert.equal(runs.length, 2);
  assert.deepEqual(await ids('/drives?suite=plain&since=1h'), idsOf(west));

  await cli(0, 'runs', 'tag', runs[0], 'retest');
  await cli(0, 'runs', 'label', '--tag', 'retest', 'with heatsink');
  const run = await lab.api.get(`/runs/${runs[0]}`);
  assert.deepEqual([run.label, run.tags, run.own_tags], ['Alpha, with heatsink', ['lot-42', 'retest'], ['retest']]);
  const today = run.ended_at.slice(0, 10);
  assert.deepEqual(await ids(`/runs?tag=retest&target=simulated&since=${today}&until=${today}`), [runs[0]]);
  assert.deepEqual(await ids(`/runs?tag=retest&since=${run.ended_at}`), [runs[0]]);
  assert.deepEqual(await ids('/runs?until=2020-01-01T10:00:00%2B01:00'), []);
  assert.match(await cli(1, 'runs', '--since', '2026-02-30'), /is not a moment/);
  await cli(0, 'delete', ...runs);
});
