// The real agent on the kernel's real drivers, against QEMU's emulated drives. The tests share one
// guest and run in order.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';

import { GuestLab } from './support/guest-lab.mjs';

const MIB = 1 << 20;
const CAPACITY = 32 * MIB;
const BAY = 'pci-0000:03:00.0-nvme-1';
const SENSOR_C = 50; // QEMU's one temperature

const NO_PREPARATION = { fills: 0, trim: false, pause: '0s' };
const SHORT = {
  method: { fills: 1, trim: true, pause: '500ms', region: '8MiB', duration: '1s', sample_interval: '250ms' },
  tests: [{ id: 'mixed', kind: 'io', pattern: 'random', read_percent: 50, block: ['512B', '4KiB'], depth: 4 }],
};
const heating = (duration) => ({ method: NO_PREPARATION, tests: [{ id: 'heat', kind: 'thermal', region: '8MiB', settle: '1s', duration }] });
// These begin with a purge, and turn the write cache off.
const purging = (settings) => ({
  method: { ...NO_PREPARATION, trim: true },
  tests: [{ id: 'purging', kind: 'steady-state', profile: 'enterprise', ...settings }],
});
const SATURATE = purging({ test: 'saturation', region: '4MiB', duration: '500ms' });
const ENDLESS = purging({ test: 'latency', duration: '1h' });

const lab = new GuestLab(null);
const shell = (command) => lab.guest.shell(command);
const ready = (serial) => lab.untilDrive((drive) => drive.serial === serial && drive.state === 'ready');

async function listDisks() {
  const disks = JSON.parse(await shell('ssdlab-agent list --json'));
  return Object.fromEntries(disks.map((disk) => [disk.serial, disk]));
}

async function stepOf(run, kind) {
  const timeline = await lab.api.list(`/runs/${run.id}/timeline`);
  return timeline.flatMap((entry) => entry.steps ?? []).find((step) => step.kind === kind);
}

const isZero = (medium, offset) => fs.readFileSync(lab.path(medium)).subarray(offset).every((byte) => byte === 0);

function hardware() {
  const medium = (id) => ['-drive', `if=none,id=${id},format=raw,discard=unmap,file=${lab.scratchFile(id, CAPACITY)}`];
  const device = (words) => ['-device', words];
  return [
    ...['a', 'b', 'bay', 'sata-a', 'sata-b', 'sas', 'usb'].flatMap(medium),
    ...[1, 2, 3].flatMap((slot) => device(`pcie-root-port,id=slot${slot},chassis=${slot}`)),
    ...device('nvme,id=nvme-a,bus=slot1,serial=NVME-A,drive=a,logical_block_size=4096,physical_block_size=4096'),
    ...device('nvme,id=nvme-b,bus=slot2,serial=NVME-B,drive=b'),
    ...device('ide-hd,bus=ide.0,drive=sata-a,serial=SATA-A,model=Emulated SATA SSD with a long name,ver=FW-12345'),
    ...device('ide-hd,bus=ide.1,drive=sata-b,serial=SATA-B'),
    ...device('virtio-scsi-pci'),
    ...device('scsi-hd,drive=sas,serial=SAS-A'),
    ...device('qemu-xhci'),
    ...device('usb-storage,drive=usb,serial=USB-A'),
  ];
}

describe('emulated drives', () => {
  let first; // The disks as they were named at boot.
  let withoutUdev;
  let flags;

  before(async () => {
    await lab.boot(hardware());
    await lab.untilTrue('test $(ls /dev/sd? /dev/nvme?n1 | wc -l) = 6');
    withoutUdev = await listDisks();
    await shell('systemd-udevd --daemon >/dev/null 2>&1 && udevadm trigger --action=add --subsystem-match=block --settle');
    first = await listDisks();
    const named = [first['NVME-A'].path, first['SATA-A'].path, 'serial:SAS-A', '/dev/disk/by-id/usb-QEMU_QEMU_HARDDISK_USB-A-0:0'];
    flags = [...named.map((name) => `--drive ${name}`), '--erase serial:SAS-A', `--bay ${BAY}`];
  });
  after(() => lab.close());

  test('each drive is known by model, serial, firmware and interface', () => {
    const interfaces = Object.fromEntries(Object.values(first).map((disk) => [disk.serial, disk.interface]));
    assert.deepEqual(interfaces, {
      'NVME-A': 'nvme', 'NVME-B': 'nvme', 'SATA-A': 'sata', 'SATA-B': 'sata', 'SAS-A': 'sas', 'USB-A': 'usb',
    });
    assert.equal(first['NVME-A'].model, 'QEMU NVMe Ctrl');
    assert.equal(first['NVME-A'].capacity_bytes, CAPACITY);
    assert.equal(first['SATA-A'].model, 'Emulated SATA SSD with a long name');
    assert.equal(first['SATA-A'].firmware, 'FW-12345');
  });

  test('a port has a name that udev gives it, whether or not udev runs', async () => {
    for (const disk of [...Object.values(first), ...Object.values(withoutUdev)]) {
      assert.equal(await shell(`readlink -f /dev/disk/by-path/${disk.port}`), disk.path);
    }
  });

  test('list and doctor say what stands in the way', async () => {
    const { path } = first['SAS-A'];
    await shell(`printf 'label: gpt\\n,' | sfdisk -q --lock ${path} && udevadm settle && mkswap ${path}1 && swapon ${path}1`);
    assert.match((await listDisks())['SAS-A'].reason, /its partition sd.1 is in use as swap/);
    await shell(`swapoff ${path}1 && mkfs.ext4 -qF ${path}1 && mount -t ext4 ${path}1 /mnt`);
    assert.match(await shell('ssdlab-agent list'), /SAS-A.*\n *Cannot be used: its partition sd.1 is mounted at \/mnt/);
    assert.match(await shell('ssdlab-agent doctor'), new RegExp(`${first['USB-A'].path}: it takes no discards`));
  });

  test('a mounted partition outweighs consent, which holds once it is unmounted', async () => {
    await lab.startAgent(flags);
    await lab.untilDrive((drive) => drive.serial === 'SAS-A' && /mounted/.test(drive.reason));
    await shell('umount /mnt');
    await lab.runSuite({ ...SHORT, tests: [{ ...SHORT.tests[0], block: '4KiB' }] }, await ready('SAS-A'));
    await shell(`udevadm settle && ! test -e ${first['SAS-A'].path}1`);
    assert.equal((await listDisks())['SAS-A'].usable, 'yes');
  });

  test('a short suite runs to its end on NVMe, with discards, SMART and the facts of the bench', async () => {
    const run = await lab.runSuite(SHORT, await ready('NVME-A'));
    const [small, normal] = run.results;
    assert.equal(small.state, 'skipped');
    assert.ok(normal.metrics.iops > 0);
    assert.deepEqual(normal.flags.filter((flag) => flag.code.startsWith('foreign')), []);
    assert.ok(isZero('a', 8 * MIB), 'the fill was discarded');
    assert.ok(!isZero('a', 0), 'the region was written');
    assert.ok(run.health.differences.written_bytes >= CAPACITY);
    assert.equal(run.health.after.values.temperature_c, SENSOR_C);
    assert.equal(run.drive_facts.link, 'PCIe 2.5 GT/s x1');
    assert.equal(run.bench_facts.kernel, await shell('uname -r'));
    assert.ok(run.bench_facts.mitigations.spectre_v2);
  });

  test('a short suite runs to its end on SATA', async () => {
    const run = await lab.runSuite(SHORT, await ready('SATA-A'));
    for (const result of run.results) {
      assert.ok(result.metrics.iops > 0);
      assert.deepEqual(result.flags.filter((flag) => flag.code.startsWith('foreign')), []);
    }
    assert.ok(isZero('sata-a', 8 * MIB), 'the fill was discarded');
    assert.equal(run.health.after.values.smart_passed, 1);
    assert.equal(run.health.differences.ata_5_Reallocated_Sector_Ct, 0);
    assert.equal(run.drive_facts.driver, 'ahci');
  });

  test('what a drive lacks is refused or skipped with a reason', async () => {
    const drive = await ready('USB-A');
    const answer = await lab.api.request('POST', '/runs', { suite: 'review-2018', drives: [drive.id] });
    assert.equal(answer.status, 422);
    assert.match(answer.json.detail, /discard/);
    assert.match((await lab.runSuite(heating('1s'), drive)).results[0].reason, /no temperature sensor/);
  });

  test('temperatures come with the samples, and a run stops at the limit', async () => {
    const drive = await ready('NVME-A');
    const [result] = (await lab.runSuite(heating('2s'), drive)).results;
    assert.equal(Math.round(result.metrics.peak_c), SENSOR_C);
    assert.equal(Math.round((await lab.api.list(`/results/${result.id}/samples`)).at(-1).temperature_c), SENSOR_C);
    await lab.stopAgent('TERM');
    await lab.startAgent([...flags, '--temperature-limit 45']);
    const [run] = await lab.submit(heating('1h'), drive);
    assert.match((await lab.finished(run, 'failed')).error, /45 °C/);
    await lab.stopAgent('TERM');
    await lab.startAgent(flags);
  });

  test('a purge formats NVMe at its own sector size, and discards elsewhere', async () => {
    const { path } = first['NVME-A'];
    await shell(`dd if=/dev/urandom of=${path} bs=1M seek=31 count=1 oflag=direct`);
    const formatted = await lab.runSuite(SATURATE, await ready('NVME-A'));
    assert.equal((await stepOf(formatted, 'purge')).facts.method, 'nvme-format');
    assert.ok(isZero('a', 31 * MIB));
    assert.equal(await shell(`blockdev --getss ${path}`), '4096');
    assert.equal((await stepOf(formatted, 'write-cache')).facts.write_cache, false);
    assert.deepEqual(formatted.results[0].flags.filter((flag) => flag.code.startsWith('foreign')), []);
    const discarded = await lab.runSuite(SATURATE, await ready('SATA-A'));
    assert.equal((await stepOf(discarded, 'purge')).facts.method, 'discard');
  });

  test('the write cache is put back after a run, and after a crash', async () => {
    const cache = `cat /sys/block/${first['SATA-A'].path.slice('/dev/'.length)}/device/scsi_disk/*/cache_type`;
    const drive = await ready('SATA-A');
    assert.equal(await shell(cache), 'write back');
    const [run] = await lab.submit(ENDLESS, drive);
    await lab.untilTrue(`${cache} | grep through`);
    await lab.stopAgent('KILL');
    await lab.api.post(`/runs/${run.id}/cancel`);
    assert.equal(await shell(cache), 'write through');
    await lab.startAgent(flags);
    await lab.untilTrue(`${cache} | grep back`);
    await lab.finished(run, 'cancelled');
  });

  test('when names swap, the agent follows its drives and leaves the others alone', async () => {
    const drives = [await ready('NVME-A'), await ready('SATA-A')];
    const port = (serial) => /pci-([^-]+)/.exec(first[serial].port)[1];
    const swapped = (serials) => serials.sort((a, b) => first[b].path.localeCompare(first[a].path));
    await shell(`cd /sys/bus/pci/drivers/nvme && for port in 0000:*; do echo $port >unbind; done`);
    for (const serial of swapped(['NVME-A', 'NVME-B'])) {
      await shell(`echo ${port(serial)} >/sys/bus/pci/drivers/nvme/bind`);
      await lab.untilTrue(`ls /sys/bus/pci/devices/${port(serial)}/nvme/*/nvme*n1`);
    }
    await shell('for host in 0 1; do echo 1 >/sys/class/scsi_device/$host:0:0:0/device/delete; done');
    for (const serial of swapped(['SATA-A', 'SATA-B'])) {
      const host = serial === 'SATA-A' ? 0 : 1;
      await shell(`echo '0 0 0' >/sys/class/scsi_host/host${host}/scan`);
      await lab.untilTrue(`ls /sys/class/scsi_device/${host}:0:0:0/device/block/*`);
    }
    for (const drive of drives) {
      const other = drive.serial.replace('-A', '-B');
      await lab.untilDrive((now) => now.id === drive.id && now.path === first[other].path && now.state === 'ready');
      const stranger = await lab.untilDrive((now) => now.serial === other && now.state === 'refused');
      assert.equal(stranger.path, first[drive.serial].path);
      await lab.runSuite({ ...SHORT, tests: [{ ...SHORT.tests[0], block: '4KiB' }] }, drive);
    }
    assert.ok(isZero('b', 0) && isZero('sata-b', 0));
  });

  test('a drive plugged into a bay waits for its serial, and unplugging it fails only its own run', async () => {
    await lab.guest.monitor('device_add', { driver: 'nvme', id: 'guest', bus: 'slot3', serial: 'NVME-C', drive: 'bay' });
    const drive = await lab.untilDrive((now) => now.serial === 'NVME-C' && now.admittable);
    assert.ok((await lab.api.request('POST', `/drives/${drive.id}/admit`, { serial: 'NVME-A' })).status >= 400);
    assert.ok(isZero('bay', 0));
    await lab.api.post(`/drives/${drive.id}/admit`, { serial: 'NVME-C' });
    const [run] = await lab.submit(heating('1h'), await ready('NVME-C'));
    await lab.untilRun(run, (now) => now.current?.step === 'measure');
    const [neighbour] = await lab.submit(heating('1s'), await ready('NVME-A'));
    await lab.guest.monitor('device_del', { id: 'guest' });
    assert.match((await lab.finished(run, 'failed')).error, /unplugged/);
    await lab.untilDrive((now) => now.id === drive.id && now.state === 'offline');
    await lab.finished(neighbour);
  });
});
