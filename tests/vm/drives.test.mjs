// The real agent on the kernel's real drivers, against QEMU's emulated drives. The tests share one
// guest and run in order.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { GuestLab } from './support/guest-lab.mjs';

const MIB = 1 << 20;
const BAY = 'pci-0000:03:00.0-nvme-1';
const FLAGS = ['--drive /dev/nvme0n1 --drive serial:SATA-A --drive /dev/sdb', `--bay ${BAY}`];
const SHORT = {
  method: { fills: 1, trim: true, pause: '500ms', region: '8MiB', duration: '1500ms', sample_interval: '500ms' },
  tests: [{ id: 'mixed', kind: 'io', pattern: 'random', read_percent: 50, block: ['512B', '4KiB'], depth: 4 }],
};
const HEAT = { method: { fills: 0, trim: false, pause: '0s' }, tests: [{ id: 'heat', kind: 'thermal', duration: '1h' }] };
const SATURATE = {
  method: { fills: 0, pause: '0s' },
  tests: [{ id: 'saturate', kind: 'steady-state', test: 'saturation', profile: 'enterprise' }],
};

const lab = new GuestLab(null);
const shell = (command) => lab.guest.shell(command);
const ready = (serial) => lab.untilDrive((drive) => drive.serial === serial && drive.state === 'ready');
const nameOf = async (serial) => (await listDisks()).find((disk) => disk.serial === serial).path;
const listDisks = async () => JSON.parse(await shell('ssdlab-agent list --json'));
const heatTo = (celsius) => lab.guest.monitor('qom-set', { path: 'nvme-a', property: 'temperature', value: celsius + 273 });

function hardware() {
  const medium = (id) => ['-drive', `if=none,id=${id},format=raw,discard=unmap,file=${lab.scratchFile(id, 32 * MIB)}`];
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

before(async () => {
  await lab.boot(hardware());
  await lab.untilTrue('test -e /dev/sdd');
});
after(() => lab.close());

test('list knows each drive by its model, serial and interface', async () => {
  const disks = Object.fromEntries((await listDisks()).map((disk) => [disk.serial, disk]));
  console.log(disks, await shell('ssdlab-agent list; ssdlab-agent doctor'));
  await lab.startAgent(FLAGS);
  const run = await lab.runSuite(SHORT, await ready('NVME-A'));
  console.log(JSON.stringify({...run, resolved_suite: 0}));
  const run2 = await lab.runSuite(SHORT, await ready('SATA-A'));
  console.log(JSON.stringify({...run2, resolved_suite: 0}));
  console.log(await lab.guest.monitor('qom-list', {path:'nvme-a'}).then(l=>l.map(x=>x.name).join()), await shell('cat /tmp/agent.log'));
});
