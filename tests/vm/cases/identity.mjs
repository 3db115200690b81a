// Who the drives are, and which may be used. The last of these starts the agent.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { CAPACITY } from '../support/bench.mjs';
import { SHORT } from '../support/suites.mjs';

export function identityCases(lab) {
  test('each drive is known by model, serial, firmware and interface', () => {
    const interfaces = Object.fromEntries(Object.values(lab.disks).map((disk) => [disk.serial, disk.interface]));
    assert.deepEqual(interfaces, {
      'NVME-A': 'nvme', 'NVME-B': 'nvme', 'NVME-M': 'nvme', 'SATA-A': 'sata', 'SATA-B': 'sata', 'SAS-A': 'sas', 'USB-A': 'usb',
    });
    assert.equal(lab.disks['NVME-A'].model, 'QEMU NVMe Ctrl');
    assert.equal(lab.disks['NVME-A'].capacity_bytes, CAPACITY);
    assert.equal(lab.disks['SATA-A'].model, 'Emulated SATA SSD with a long name');
    assert.equal(lab.disks['SATA-A'].firmware, 'FW-12345');
  });

  test('a port has a name that udev gives it, whether or not udev runs', async () => {
    for (const disk of [...Object.values(lab.disks), ...Object.values(lab.disksWithoutUdev)]) {
      assert.equal(await lab.shell(`readlink -f /dev/disk/by-path/${disk.port}`), disk.path);
    }
  });

  test('list and doctor say what stands in the way', async () => {
    const { path } = lab.disks['SAS-A'];
    await lab.shell(`printf 'label: gpt\\n,' | sfdisk -q --lock ${path} && udevadm settle && mkswap ${path}1 && swapon ${path}1`);
    assert.match((await lab.listDisks())['SAS-A'].reason, /its partition sd.1 is in use as swap/);
    await lab.shell(`swapoff ${path}1 && mkfs.ext4 -qF ${path}1 && mount -t ext4 ${path}1 /mnt`);
    assert.match(await lab.shell('ssdlab-agent list'), /SAS-A.*\n *Cannot be used: its partition sd.1 is mounted at \/mnt/);
    const findings = await lab.shell('ssdlab-agent doctor');
    assert.match(findings, new RegExp(`${lab.disks['SATA-B'].path}: it takes no discards`));
    assert.doesNotMatch(findings, new RegExp(`${lab.disks['USB-A'].path}: it takes no discards`));
  });

  test('a mounted partition outweighs consent, which holds once it is unmounted', async () => {
    await lab.startAgent(lab.flags);
    await lab.untilDrive((drive) => drive.serial === 'SAS-A' && /mounted/.test(drive.reason));
    await lab.shell('umount /mnt');
    await lab.runSuite({ ...SHORT, tests: [{ ...SHORT.tests[0], block: '4KiB' }] }, await lab.ready('SAS-A'));
    await lab.shell(`udevadm settle && ! test -e ${lab.disks['SAS-A'].path}1`);
    assert.equal((await lab.listDisks())['SAS-A'].usable, 'yes');
  });
}
