// The guest with a drive of every kind, under Debian's own kernel.
import fs from 'node:fs';
import path from 'node:path';

import { GuestLab } from './guest-lab.mjs';

export const MIB = 1 << 20;
export const CAPACITY = 32 * MIB;

const BAY = 'pci-0000:03:00.0-nvme-1';
const KERNEL = {
  package: 'linux-image-amd64',
  modules: ['crct10dif_generic', 'crc64_rocksoft_generic', 'nvme', 'sd_mod', 'ahci', 'drivetemp', 'virtio_pci', 'virtio_scsi', 'xhci_pci',
    'virtio_net', 'usb_storage', 'crc32c_generic', 'ext4', 'nls_utf8', 'exfat'],
};

const device = (words) => ['-device', words];

export class Bench extends GuestLab {
  disks; // By their serials, as they were named at boot.
  disksWithoutUdev;
  flags; // for the agent

  #hardware() {
    return [
      ...['a', 'b', 'multipath', 'sata-a', 'sata-b', 'sas', 'usb'].flatMap((id) => this.medium(id, CAPACITY)),
      ...[1, 2, 3, 4].flatMap((slot) => device(`pcie-root-port,id=slot${slot},chassis=${slot}`)),
      ...device('nvme,id=nvme-a,bus=slot1,serial=NVME-A,drive=a,logical_block_size=4096,physical_block_size=4096'),
      ...device('nvme,id=nvme-b,bus=slot2,serial=NVME-B,drive=b'),
      ...device('nvme-subsys,id=subsystem,nqn=multipath'),
      ...device('nvme,id=nvme-m,bus=slot4,serial=NVME-M,subsys=subsystem'),
      ...device('nvme-ns,bus=nvme-m,drive=multipath,shared=on'),
      ...device('ide-hd,bus=ide.0,drive=sata-a,serial=SATA-A,model=Emulated SATA SSD with a long name,ver=FW-12345'),
      ...device('ide-hd,bus=ide.1,drive=sata-b,serial=SATA-B,discard_granularity=0'),
      ...device('virtio-scsi-pci'),
      ...device('scsi-hd,drive=sas,serial=SAS-A,discard_granularity=0'),
      ...device('qemu-xhci'),
      ...device('usb-storage,drive=usb,serial=USB-A'),
    ];
  }

  async start() {
    await this.boot(KERNEL, this.#hardware());
    await this.untilTrue('test $(ls /dev/sd? /dev/nvme?n1 | wc -l) = 7');
    this.disksWithoutUdev = await this.listDisks();
    await this.shell('systemd-udevd --daemon >/dev/null 2>&1');
    // By name, as no event ever comes for a multipath drive's hidden paths.
    await this.shell("udevadm trigger --action=add --sysname-match='sd?' --sysname-match='nvme?n1' --settle");
    this.disks = await this.listDisks();
    const named = [this.disks['NVME-A'].path, 'serial:NVME-M', this.disks['SATA-A'].path, 'serial:SAS-A',
      '/dev/disk/by-id/usb-QEMU_QEMU_HARDDISK_USB-A-0:0'];
    this.flags = [...named.map((name) => `--drive ${name}`), '--erase serial:SAS-A', `--bay ${BAY}`, '--slots 3'];
  }

  sysfsFolder(serial) {
    return `/sys/block/${path.basename(this.disks[serial].path)}`;
  }

  isZero(medium, offset) {
    return fs.readFileSync(this.path(medium)).subarray(offset).every((byte) => byte === 0);
  }

  // A new NVMe drive, whose medium has the name of its serial. Gives it once it waits to be admitted.
  // `faults` are rules of QEMU's blkdebug, such as {'inject-error': [{event: 'write_aio', iotype: 'write'}]}.
  async plugIntoBay(serial, faults = {}) {
    const image = { driver: 'file', filename: this.scratchFile(serial, CAPACITY) };
    const file = { driver: 'blkdebug', image, ...faults };
    await this.guest.monitor('blockdev-add', { driver: 'raw', 'node-name': serial, discard: 'unmap', file });
    await this.guest.monitor('device_add', { driver: 'nvme', id: 'in-bay', bus: 'slot3', serial, drive: serial });
    return this.untilDrive((drive) => drive.serial === serial && drive.admittable);
  }

  async unplugBay() {
    await this.guest.monitor('device_del', { id: 'in-bay' });
    await this.untilTrue('! test -e /sys/bus/pci/devices/0000:03:00.0');
  }
}
