// NTFS and exFAT through the kernel's own drivers. Debian 12's first kernel has none for NTFS.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { GuestLab } from './support/guest-lab.mjs';
import { assertMeasured } from './support/suites.mjs';

const MIB = 1 << 20;
const KERNEL = {
  package: 'linux-image-6.12-amd64',
  modules: ['virtio_pci', 'virtio_net', 'nvme', 'sd_mod', 'xhci_pci', 'usb_storage', 'nls_utf8', 'ntfs3', 'exfat'],
};
const SERIALS = { ntfs: 'NVME-A', exfat: 'USB-A' };
const FLAGS = [...Object.values(SERIALS).map((serial) => `--drive serial:${serial}`), '--slots 2'];
const METHOD = { fills: 0, pause: '0s' };

const everyKindOn = (filesystem) => ({
  method: METHOD,
  tests: [
    { id: 'files', kind: 'files', filesystem, set: 'work', size: '1MiB' },
    { id: 'trim', kind: 'trim-stall', filesystem, via: 'delete', size: '256KiB', baseline: '1s', duration: '500ms' },
    { id: 'crystal', kind: 'crystal', filesystem, version: 3, size: '1MiB', passes: 1, duration: '100ms' },
  ],
});

describe("Windows' file systems", () => {
  const lab = new GuestLab(null);

  async function submitToBoth(suiteFor) {
    const runs = {};
    for (const [filesystem, serial] of Object.entries(SERIALS)) {
      [runs[filesystem]] = await lab.submit(suiteFor(filesystem), await lab.ready(serial));
    }
    return runs;
  }

  before(async () => {
    await lab.boot(KERNEL, [
      ...['nvme', 'usb'].flatMap((id) => lab.medium(id, 48 * MIB)),
      ...['-device', 'nvme,serial=NVME-A,drive=nvme', '-device', 'qemu-xhci', '-device', 'usb-storage,drive=usb,serial=USB-A'],
    ]);
    await lab.startAgent(FLAGS);
  });
  after(() => lab.close());

  test('each kind runs on them, and leaves nothing behind', async () => {
    for (const [filesystem, run] of Object.entries(await submitToBoth(everyKindOn))) {
      const { results } = await lab.watch(run);
      assert.equal(results.length, 10);
      for (const result of results) assertMeasured(result, filesystem);
      const [files] = results;
      assert.equal(files.details.filesystem.type, filesystem);
      assert.ok(files.metrics.extract_bytes_per_s > 0);
      assert.ok((await lab.discardedByDeleting(run)) >= MIB / 4);
      assert.deepEqual(results.flatMap((result) => result.flags).filter(({ code }) => /^(foreign|page-cache|wrong-data|requests-merged)/.test(code)), []);
    }
    const disks = JSON.parse(await lab.shell('ssdlab-agent list --json'));
    assert.deepEqual(disks.map((disk) => disk.usable), ['yes', 'yes']);
  });

  test("after a crash they are the agent's own, but not with another's partitions", async () => {
    const endless = (filesystem) => ({
      method: METHOD,
      tests: [{ id: 'crystal', kind: 'crystal', filesystem, size: '1MiB', duration: '1h' }],
    });
    const runs = Object.values(await submitToBoth(endless));
    for (const run of runs) await lab.untilRun(run, (now) => now.current?.step === 'discarded-pass');
    await lab.stopAgent('KILL');
    await lab.untilTrue('! ssdlab-agent list | grep "Cannot be used"');
    assert.match(await lab.shell('ssdlab-agent list'), /holds data \(ntfs[^]*holds data \(exfat/);
    assert.match(await lab.shell('ssdlab-agent list --state /tmp/state'), /Can be used[^]*Can be used/);
    await lab.shell("echo , | sfdisk -q --wipe never /dev/nvme0n1");
    assert.match(await lab.shell('ssdlab-agent list --state /tmp/state'), /holds a partition table/);
  });
});
