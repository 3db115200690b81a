// How fast data is made and checked, and what a year of endurance costs the daemon.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';

import { GiB, MiB, until } from '../e2e/support/index.mjs';
import { alternate, atLeast, atMost, millisecondsOf, ratios, report } from './support/figures.mjs';
import { fileInRam, inLab, outputOf, peakResidentMiB, query, resultOf } from './support/machine.mjs';

const BARE = { fills: 0, trim: false, pause: '0s' };

// Both in GiB/s of the file, for writing all of it and reading it back.
async function ownPass(lab, drive) {
  const run = await lab.runSuite({ method: BARE, tests: [{ id: 'data', kind: 'integrity', passes: 1 }] }, drive);
  const { metrics, verdicts } = run.results[0];
  assert.equal(verdicts.integrity, 'intact');
  return 1 / (GiB / metrics.write_bytes_per_s + GiB / metrics.read_bytes_per_s);
}

async function fioPass(file, bytes) {
  const job = { name: 'pass', filename: file, rw: 'write', bs: '1M', iodepth: 8, ioengine: 'io_uring', direct: 1 };
  const verifying = { verify: 'crc32c', verify_interval: '4k', verify_state_save: 0, 'output-format': 'json' };
  const flags = Object.entries({ ...job, ...verifying }).map(([key, value]) => `--${key}=${value}`);
  const [{ read, write, error }] = JSON.parse(await outputOf('fio', flags)).jobs;
  assert.deepEqual([error, read.io_bytes, write.io_bytes], [0, bytes, bytes]);
  return bytes / GiB / ((read.runtime + write.runtime) / 1000);
}

export function measureIntegrity({ short }) {
  return inLab(async (lab) => {
    const rounds = short ? 3 : 7;
    const speeds = [];
    while (speeds.length < rounds) speeds.push(await resultOf(lab.spawn('bench-pages', [])));
    for (const work of ['making', 'checking'])
      report(`${work} pages on one core`, speeds.map((speed) => speed[work] / GiB), 'GiB/s', atLeast(10));

    const bytes = short ? 512 * MiB : GiB;
    const [ours, theirs] = [fileInRam(lab, bytes), fileInRam(lab, bytes)];
    const [drive] = (await lab.startAgent({ drives: [ours] })).drives;
    const passes = await alternate(rounds, { own: () => ownPass(lab, drive), fio: () => fioPass(theirs, bytes) });
    report('a pass that writes and checks a file in RAM', passes.own, 'GiB/s');
    report('fio with verify=crc32c', passes.fio, 'GiB/s');
    report("the pass, of fio's speed", ratios(passes.own, passes.fio), '×', atLeast(2));
  });
}

async function storeMiB(lab) {
  await query(lab, 'PRAGMA wal_checkpoint(PASSIVE)');
  return fs.statSync(path.join(lab.data, 'ssdlab.db')).size / MiB;
}

async function wearOut(lab, agent, days) {
  const tests = [{ id: 'wear', kind: 'endurance', duration: `${days}d` }];
  const runs = await lab.submit({ method: BARE, tests }, agent.drives);
  const isOver = async () => (await lab.api.get('/runs?state=active&limit=1')).items.length === 0;
  await until(isOver, 'the cycles', { everyMs: 500, timeoutMs: 3_600_000 });
  const results = [];
  for (const run of runs) results.push(...(await lab.finished(run)).results);
  assert.ok(results.every(({ verdicts }) => verdicts.endurance === 'survived'));
  return results;
}

async function chartMs(lab, result) {
  const times = [];
  while (times.length < 9) times.push(await millisecondsOf(() => lab.api.get(`/results/${result.id}/charts`)));
  return times;
}

const profileOf = (capacity) => `
title: SATA ${capacity}
capacity: ${capacity}
read: {speed: 530MiB/s, iops: 95000, latency: 105us}
write: {speed: 500MiB/s, iops: 70000, latency: 30us}
wear: {life: 24PB}
`;

async function measureYear(count, capacity, days) {
  await inLab(async (lab) => {
    const agent = await lab.startAgent({ simulate: Array(count).fill(lab.writeFile('drive.yaml', profileOf(capacity))) });
    const [emptyMiB, began] = [await storeMiB(lab), performance.now()];
    const results = await wearOut(lab, agent, days);
    const name = `${count} × ${capacity}, ${days} days`;
    report(`${name}: cycles of each`, results[0].metrics.cycles, '');
    report(`${name}: simulated in`, (performance.now() - began) / 1000, 's');
    report(`${name}: the daemon's peak memory`, peakResidentMiB(lab.daemon), 'MiB', atMost(256));
    report(`${name}: stored a drive`, ((await storeMiB(lab)) - emptyMiB) / results.length, 'MiB', atMost(50));
    report(`${name}: a result's charts`, await chartMs(lab, results[0]), 'ms', atMost(100));
  });
}

export async function measureEndurance({ short }) {
  const days = short ? 14 : 365;
  await measureYear(100, '15.36TB', days);
  // A small drive has the most cycles, and cycles are what is stored.
  await measureYear(1, '480GB', days);
}
