// The agent's load as the drive sees it, and drives that fail under it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import zlib from 'node:zlib';

import { assertSamplesWhole, READS, samplesOf, shortSuite, untilMeasuring } from './support/agent-suites.mjs';
import { KiB, MiB, needsRoot, sleep, startLab } from './support/index.mjs';

const WRITES = { ...READS, id: 'write', pattern: 'sequential', read_percent: 0, block: '128KiB' };

// What the kernel has counted on a block device.
function countersOf(device) {
  const fields = fs.readFileSync(`/sys/block/${path.basename(device.path)}/stat`, 'utf8').trim().split(/\s+/);
  return { read: fields[2] * 512, written: fields[6] * 512, discarded: fields[13] * 512 };
}

// A scratch file on a file system of its own, which a test may freeze or fill.
function fileOnOwnDisk(lab, diskBytes, fileBytes) {
  const folder = lab.path('mounted');
  const disk = lab.loopDevice('host', diskBytes);
  fs.mkdirSync(folder);
  execFileSync('mkfs.ext4', ['-q', disk.path]);
  execFileSync('mount', [disk.path, folder]);
  lab.onClose(() => execFileSync('umount', ['--lazy', folder]));
  return { folder, file: lab.scratchFile('mounted/disk', fileBytes) };
}

test('a loop device gets its fill, discard and region, and then just the reported load', needsRoot, async (t) => {
  const lab = await startLab(t);
  const device = lab.loopDevice('disk', 32 * MiB, { sectorBytes: 4096 });
  const agent = await lab.startAgent({ drives: [device.path] });
  const start = countersOf(device);
  const mixed = { ...READS, read_percent: 60, threads: 2 };
  const [queued] = await lab.submit(shortSuite([mixed], { pause: '1s' }), agent.drives[0]);
  const [result] = (await lab.finished(queued)).results;

  const end = countersOf(device);
  const { read_bytes: read, write_bytes: written, iops, latency_mean_ns: latency } = result.metrics;
  assert.equal(end.discarded - start.discarded, 32 * MiB);
  assert.equal(end.written - start.written, 32 * MiB + 8 * MiB + written);
  const probed = end.read - start.read - read;
  assert.ok(probed >= 0 && probed < 8 * MiB, `${probed} bytes were read beyond the load`);
  assert.ok(read > written && written > 0);
  assert.ok((iops * latency) / 1e9 <= 8, 'more were in flight than the depth');
  assert.ok(result.pause_s >= 1);
  await assertSamplesWhole(lab, result);
});

test('a file is discarded, and its region written with data that neither repeats nor compresses', async (t) => {
  const lab = await startLab(t);
  const file = lab.scratchFile('disk', 24 * MiB + 4 * KiB);
  const agent = await lab.startAgent({ drives: [file] });
  const run = await lab.runSuite(shortSuite([WRITES, READS]), agent.drives[0]);
  for (const result of run.results) await assertSamplesWhole(lab, result);

  const content = fs.readFileSync(file);
  const region = content.subarray(0, 8 * MiB);
  const starts = Array.from({ length: region.length / 512 }, (_, sector) => region.readBigUInt64LE(sector * 512));
  assert.equal(content.length, 24 * MiB + 4 * KiB);
  assert.equal(new Set(starts).size, starts.length);
  assert.ok(zlib.deflateSync(region).length >= region.length);
  assert.ok(content.subarray(region.length).equals(Buffer.alloc(content.length - region.length)));
});

test('a drive that shrinks under a load fails its run, keeps its samples and spares its neighbour', async (t) => {
  const lab = await startLab(t);
  const files = ['bad', 'good'].map((name) => lab.scratchFile(name, 16 * MiB));
  const agent = await lab.startAgent({ drives: files });
  const [doomed] = await lab.submit(shortSuite([READS], { duration: '10m' }), agent.drives[0]);
  await untilMeasuring(lab, doomed);
  const [neighbour] = await lab.submit(shortSuite([READS]), agent.drives[1]);
  fs.truncateSync(files[0], MiB);

  const run = await lab.finished(doomed, 'failed');
  assert.match(run.error, /cut a read short at offset \d+: 0 of 4096 bytes/);
  assert.ok((await samplesOf(lab, run.results[0])).length > 0);
  assert.equal(run.results[0].metrics.iops ?? null, null);
  await lab.finished(neighbour);
});

test('a drive that returns errors fails its run with the cause', needsRoot, async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ drives: [fileOnOwnDisk(lab, 16 * MiB, 64 * MiB).file] });
  const [run] = await lab.submit(shortSuite([READS]), agent.drives[0]);
  assert.match((await lab.finished(run, 'failed')).error, /step "fill": the drive .* write .* offset \d+/);
});

test('a drive that hangs fails its run, holds up no other, and works again once it answers', needsRoot, async (t) => {
  const lab = await startLab(t);
  const { folder, file } = fileOnOwnDisk(lab, 64 * MiB, 16 * MiB);
  const drives = [file, lab.scratchFile('good', 16 * MiB)];
  const agent = await lab.startAgent({ drives, flags: ['--hang-timeout', '2s'] });
  const [doomed] = await lab.submit(shortSuite([WRITES], { duration: '10m' }), agent.drives[0]);
  await untilMeasuring(lab, doomed);

  execFileSync('fsfreeze', ['--freeze', folder]);
  try {
    const run = await lab.finished(doomed, 'failed');
    assert.match(run.error, /the drive hangs: it has answered nothing for 2 s/);
    const last = (await samplesOf(lab, run.results[0])).at(-1);
    assert.deepEqual([last.write_ios, last.latency_mean_ns], [0, null]);
    await lab.runSuite(shortSuite([READS]), agent.drives[1]);
    const [again] = await lab.submit(shortSuite([READS]), agent.drives[0]);
    assert.match((await lab.finished(again, 'failed')).error, /still hangs/);
  } finally {
    execFileSync('fsfreeze', ['--unfreeze', folder]);
  }
  await agent.printed(/answers again/);
  await lab.runSuite(shortSuite([READS]), agent.drives[0]);
});

test('a measurement during which the agent stood still is flagged', async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ drives: [lab.scratchFile('disk', 16 * MiB)] });
  const [run] = await lab.submit(shortSuite([READS], { duration: '4s' }), agent.drives[0]);
  await untilMeasuring(lab, run);
  agent.signal('SIGSTOP');
  await sleep(1500);
  agent.signal('SIGCONT');
  const [result] = (await lab.finished(run)).results;
  assert.ok(result.flags.some((flag) => flag.code === 'bench-stalled'));
  assert.ok((await assertSamplesWhole(lab, result)).some((sample) => sample.read_ios === 0));
});

test('a drive that reaches the temperature limit fails its run', async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ simulate: ['throttling'], flags: ['--temperature-limit', 65] });
  const suite = shortSuite([{ ...WRITES, read_percent: 100, depth: 32 }], { fills: 0, duration: '10m' });
  const [run] = await lab.submit(suite, agent.drives[0]);
  assert.match((await lab.finished(run, 'failed')).error, /reached 6\d °C, and this bench stops at 65 °C/);
});
