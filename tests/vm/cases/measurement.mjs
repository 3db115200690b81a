// A lab's main job on a multipath NVMe, a SATA and a USB drive, and what the drives saw of it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { assertMeasured, codesOf, NO_PREPARATION } from '../support/suites.mjs';

const SERIALS = ['NVME-M', 'SATA-A', 'USB-A'];
const KIB = 1024;
const SECTOR = 512;

const BRIEF = { duration: '300ms', sample_interval: '100ms' };
const TRIM = { kind: 'trim-stall', size: '256KiB', baseline: '1s', duration: '500ms', sample_interval: '500ms' };
const EVERY_KIND = {
  title: 'Every kind',
  method: { fills: 0, trim: true, pause: '100ms', region: '1MiB', ...BRIEF },
  tests: [
    { id: 'io', kind: 'io', pattern: 'sequential', read_percent: 50, block: '64KiB', depth: 8 },
    { id: 'linear', kind: 'linear-write', block: '256KiB', region: '4MiB' },
    { id: 'recovery', kind: 'cache-recovery', block: '256KiB', size: '2MiB', idle: '1s' },
    { id: 'streams', kind: 'workload', ...BRIEF, streams: [{ rate: '50iops' }, { read_percent: 0, flush_every: 2 }] },
    { id: 'degradation', kind: 'degradation', ...BRIEF, idle: '1s', probe: '300ms' },
    { id: 'cached', kind: 'slc-read', ...BRIEF, size: '64KiB', evict: '1MiB', idle: '1s' },
    { id: 'discard', ...TRIM },
    { id: 'delete', ...TRIM, via: 'delete' },
    { id: 'thermal', kind: 'thermal', ...BRIEF, region: '1MiB', settle: '1s' },
    { id: 'steady', kind: 'steady-state', test: 'saturation', region: '4MiB', duration: '500ms' },
    { id: 'crystal', kind: 'crystal', version: 3, size: '1MiB', passes: 1, duration: '100ms' },
    { id: 'files', kind: 'files', set: 'iso', size: '1MiB' },
    { id: 'replay', kind: 'replay', trace: 'short' },
    { id: 'integrity', kind: 'integrity', region: '1MiB', passes: 1 },
    { id: 'endurance', kind: 'endurance', volume: '32MiB' },
  ],
};
const TRACE = 'fio version 2 iolog\nd add\nd open\nd read 0 4096\nd write 8192 4096\nd sync 0 0\nd trim 0 4096\nd close\n';

// QEMU's event for a read on each drive, and where it gives the number of sectors.
const READ_EVENTS = {
  'NVME-M': ['pci_nvme_read', /nlb (\d+)/],
  'SATA-A': ['execute_ncq_command_read', /reading (\d+) sectors/],
  'USB-A': ['scsi_disk_dma_command_READ', /count (\d+)/],
};
const ADMIN_EVENT = 'pci_nvme_admin_cmd';

function kindsThatRun() {
  const table = fs.readFileSync(new URL('../../../daemon/method/kinds.def', import.meta.url), 'utf8');
  return table.match(/(?<=^KIND\(")[^"]+/gm).filter((kind) => kind !== 'external');
}

function isReadOf(serial, bytes) {
  const [event, sectors] = READ_EVENTS[serial];
  return (line) => line.includes(`${event} `) && Number(sectors.exec(line)[1]) * SECTOR === bytes;
}

function assertSound(serial, result) {
  const lacksSensor = result.kind === 'thermal' && serial !== 'NVME-M';
  if (lacksSensor) assert.equal(result.state, 'skipped');
  else assertMeasured(result, serial);
  const untrue = result.flags.filter(({ code }) => /^(foreign|requests-merged|page-cache|wrong-data|unwatched|no-discard|controller)/.test(code));
  assert.deepEqual(untrue, [], `${serial}, ${result.test}`);
}

export function measurementCases(lab) {
  const readyDrives = async () => {
    const drives = [];
    for (const serial of SERIALS) drives.push(await lab.ready(serial));
    return drives;
  };

  test('the commands of the README run every kind of test on each drive', async () => {
    assert.deepEqual([...new Set(EVERY_KIND.tests.map((each) => each.kind))].sort(), kindsThatRun().sort());
    await readyDrives();
    await lab.command(['traces', 'add', 'short', lab.writeFile('short.iolog', TRACE)]);
    await lab.command(['suites', 'add', 'every-kind', lab.writeFile('every-kind.yaml', JSON.stringify(EVERY_KIND))]);
    assert.match(await lab.command(['drives']), /NVME-M/);
    const queued = JSON.parse(await lab.command(['submit', 'every-kind', ...SERIALS, '--nonstandard', '--json'])).items;
    const runs = [];
    for (const run of queued) runs.push(await lab.watch(run));
    await lab.command(['compare', ...runs.map((run) => run.id), '--output', 'review.html']);
    assert.match(fs.readFileSync(lab.path('review.html'), 'utf8'), /Emulated SATA SSD/);

    for (const [index, run] of runs.entries()) {
      assert.equal(run.acceptance, 'pass');
      for (const result of run.results) assertSound(SERIALS[index], result);
      assert.ok((await lab.discardedByDeleting(run)) >= 256 * KIB);
    }
    assert.equal(runs[0].drive_facts.multipath, true);
    assert.match(await lab.shell(`cat ${lab.sysfsFolder('NVME-M')}/stat`), /^0 +0 +0 /, 'this kernel counts on the head');
    assert.equal(await lab.shell(`cat ${lab.sysfsFolder('USB-A')}/device/scsi_disk/*/provisioning_mode`), 'full');
    const megabyteRow = runs[0].results.find((result) => result.test === 'crystal');
    assert.match(megabyteRow.flags.find((flag) => flag.code === 'requests-split').message, /at most 512 KiB/);
  });

  test('the drives get the sizes that were asked for, and hardly an admin command', async () => {
    const reads = { kind: 'io', pattern: 'sequential', read_percent: 100 };
    const suite = {
      method: { ...NO_PREPARATION, region: '3MiB', duration: '6s' },
      tests: [{ id: 'deep', ...reads, block: '96KiB', depth: 32 }, { id: 'shallow', ...reads, block: '12KiB', depth: 4 }],
    };
    const drives = await readyDrives();
    const runs = [];
    const trace = await lab.guest.trace([ADMIN_EVENT, ...SERIALS.map((serial) => READ_EVENTS[serial][0])], async () => {
      for (const run of await lab.submit(suite, drives)) runs.push(await lab.watch(run));
    });
    for (const [index, serial] of SERIALS.entries()) {
      assert.equal(runs[index].drive_facts.request_merging, 'off');
      for (const { point, metrics } of runs[index].results) {
        const arrived = trace.filter(isReadOf(serial, point.block_bytes)).length;
        assert.equal(arrived, metrics.read_bytes / point.block_bytes, `${serial}, ${point.block_bytes} bytes`);
      }
    }
    assert.ok(codesOf(runs[2].results[1]).includes('depth-not-reached'), 'usb-storage takes one request at a time');

    const adminCommandsDuring = (bytes) => {
      const isOwn = isReadOf('NVME-M', bytes);
      return trace.slice(trace.findIndex(isOwn), trace.findLastIndex(isOwn)).filter((line) => line.includes(ADMIN_EVENT));
    };
    assert.ok(trace.some((line) => line.includes(ADMIN_EVENT)));
    assert.ok(adminCommandsDuring(96 * KIB).length <= 2, 'one in five seconds');
    assert.deepEqual(adminCommandsDuring(12 * KIB), []);
  });

  test('one command prints what a bug report needs', async () => {
    const report = await lab.shell(`ssdlab-agent report --state /tmp/state --run 1 ${lab.linkFlags('viewer')}`);
    for (const part of [/"kernel": "6\.1\./, /it takes no discards/, /"serial": "NVME-M"/, /SATA link up/, /"smart_passed": 1/, /"bindings"/, /runs\/1\/timeline/]) {
      assert.match(report, part);
    }
  });
}
