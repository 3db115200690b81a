// Drives that change their names, come and go.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { heating, SHORT } from '../support/suites.mjs';

export function pluggingCases(lab) {
  test('when names swap, the agent follows its drives and leaves the others alone', async () => {
    const drives = [await lab.ready('NVME-A'), await lab.ready('SATA-A')];
    const port = (serial) => /pci-([^-]+)/.exec(lab.disks[serial].port)[1];
    const swapped = (serials) => serials.sort((a, b) => lab.disks[b].path.localeCompare(lab.disks[a].path));
    await lab.shell(`cd /sys/bus/pci/drivers/nvme && for port in ${port('NVME-A')} ${port('NVME-B')}; do echo $port >unbind; done`);
    for (const serial of swapped(['NVME-A', 'NVME-B'])) {
      await lab.shell(`echo ${port(serial)} >/sys/bus/pci/drivers/nvme/bind`);
      await lab.untilTrue(`ls /sys/bus/pci/devices/${port(serial)}/nvme/*/nvme*n1`);
    }
    await lab.shell('for host in 0 1; do echo 1 >/sys/class/scsi_device/$host:0:0:0/device/delete; done');
    for (const serial of swapped(['SATA-A', 'SATA-B'])) {
      const host = serial === 'SATA-A' ? 0 : 1;
      await lab.shell(`echo '0 0 0' >/sys/class/scsi_host/host${host}/scan`);
      await lab.untilTrue(`ls /sys/class/scsi_device/${host}:0:0:0/device/block/*`);
    }
    for (const drive of drives) {
      const other = drive.serial.replace('-A', '-B');
      await lab.untilDrive((now) => now.id === drive.id && now.path === lab.disks[other].path && now.state === 'ready');
      const stranger = await lab.untilDrive((now) => now.serial === other && now.state === 'refused');
      assert.equal(stranger.path, lab.disks[drive.serial].path);
      await lab.runSuite({ ...SHORT, tests: [{ ...SHORT.tests[0], block: '4KiB' }] }, drive);
    }
    assert.ok(lab.isZero('b', 0) && lab.isZero('sata-b', 0));
  });

  test('a drive plugged into a bay waits for its serial, and unplugging it fails only its own run', async () => {
    const drive = await lab.plugIntoBay('NVME-C');
    assert.ok((await lab.api.request('POST', `/drives/${drive.id}/admit`, { serial: 'NVME-A' })).status >= 400);
    assert.ok(lab.isZero('NVME-C', 0));
    await lab.api.post(`/drives/${drive.id}/admit`, { serial: 'NVME-C' });
    const [run] = await lab.submit(heating('1h'), await lab.ready('NVME-C'));
    await lab.untilRun(run, (now) => now.current?.step === 'measure');
    const [neighbour] = await lab.submit(heating('1s'), await lab.ready('NVME-A'));
    await lab.unplugBay();
    assert.match((await lab.finished(run, 'failed')).error, /unplugged/);
    await lab.untilDrive((now) => now.id === drive.id && now.state === 'offline');
    await lab.finished(neighbour);
  });
}
