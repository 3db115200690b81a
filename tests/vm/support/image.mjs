// What the guest boots: Debian's kernel, and an initramfs with busybox, udev and the programs under test.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { programPath } from '../../e2e/support/program.mjs';

// With what they depend on, in the order of loading.
const MODULES = ['nvme', 'sd_mod', 'ahci', 'drivetemp', 'virtio_pci', 'virtio_scsi', 'xhci_pci', 'usb_storage',
  'crc32c_generic', 'ext4', 'loop'];
const TOOLS = ['busybox', 'smartctl', 'mkfs.ext4', 'sfdisk'];
const UDEV_PARTS = ['ata_id', 'scsi_id', 'rules.d/60-block.rules', 'rules.d/60-persistent-storage.rules'];

const INIT = `#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
for module in $(cat /modules/order); do insmod /modules/$module; done
ip link set lo up
exec <>/dev/ttyS1 >&0
stty raw -echo
echo booted
# Through a pipe the shell is not interactive. busybox's cat would splice, and hold that pipe locked.
dd bs=4096 | sh
`;

const environment = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
const output = (program, words, options) =>
  execFileSync(program, words, { encoding: 'utf8', env: environment, stdio: 'pipe', ...options });

// Nothing is installed on the host.
function unpackPackage(name, folder, tree) {
  output('apt-get', ['download', name], { cwd: folder });
  const archive = path.join(folder, fs.readdirSync(folder).find((file) => file.endsWith('.deb')));
  output('dpkg', ['--extract', archive, tree]);
  fs.rmSync(archive);
}

function unpackKernel(folder) {
  const [name] = /linux-image-\d\S+/.exec(output('apt-cache', ['depends', 'linux-image-amd64']));
  const release = name.replace('linux-image-', '');
  const tree = path.join(folder, 'package');
  unpackPackage(name, folder, tree);
  output('depmod', ['--basedir', tree, release]);
  const plan = output('modprobe', ['--dirname', tree, '--set-version', release, '--show-depends', '--all', ...MODULES]);
  const modules = [...new Set(plan.match(/(?<=^insmod )\S+/gm))];
  fs.mkdirSync(path.join(folder, 'modules'));
  for (const module of modules) fs.copyFileSync(module, path.join(folder, 'modules', path.basename(module)));
  fs.writeFileSync(path.join(folder, 'modules/order'), modules.map((module) => path.basename(module)).join('\n'));
  fs.copyFileSync(path.join(tree, `boot/vmlinuz-${release}`), path.join(folder, 'vmlinuz'));
  fs.rmSync(tree, { recursive: true });
}

function fetchParts(folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  unpackKernel(folder);
  unpackPackage('udev', folder, path.join(folder, 'udev'));
}

// Fetched once for each build folder.
function debianParts() {
  const folder = programPath('vm-debian');
  const stamp = path.join(folder, 'wanted');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === MODULES.join()) return folder;
  try {
    fetchParts(folder);
  } catch (failure) {
    if (process.getuid() !== 0) throw failure;
    // The package lists may be missing, or name a kernel that has since been withdrawn.
    output('apt-get', ['update', '-qq']);
    fetchParts(folder);
  }
  fs.writeFileSync(stamp, MODULES.join());
  return folder;
}

function addFile(root, from, to = from) {
  fs.mkdirSync(path.dirname(path.join(root, to)), { recursive: true });
  fs.copyFileSync(from, path.join(root, to));
}

function librariesOf(program) {
  try {
    return output('ldd', [program]).match(/\/\S+/g);
  } catch {
    return []; // It is linked statically.
  }
}

// Gives {kernel, initrd}.
export function makeImage(folder) {
  const debian = debianParts();
  const root = path.join(folder, 'root');
  const tools = TOOLS.map((tool) => output('which', [tool]).trim());
  for (const program of [...tools, path.join(debian, 'udev/bin/udevadm'), programPath('ssdlab'), programPath('ssdlab-agent')]) {
    addFile(root, program, `bin/${path.basename(program)}`);
    for (const library of librariesOf(program)) addFile(root, library);
  }
  for (const part of UDEV_PARTS) addFile(root, path.join(debian, 'udev/lib/udev', part), `lib/udev/${part}`);
  fs.symlinkSync('udevadm', path.join(root, 'bin/systemd-udevd'));
  addFile(root, '/etc/mke2fs.conf');
  fs.cpSync(path.join(debian, 'modules'), path.join(root, 'modules'), { recursive: true });
  for (const name of ['proc', 'sys', 'dev', 'run', 'tmp', 'mnt']) fs.mkdirSync(path.join(root, name));
  fs.writeFileSync(path.join(root, 'init'), INIT, { mode: 0o755 });
  const initrd = path.join(folder, 'initrd');
  output('cpio', ['--create', '--format=newc', '--owner=0:0', '--file', initrd], {
    cwd: root,
    input: output('find', ['.'], { cwd: root }),
  });
  return { kernel: path.join(debian, 'vmlinuz'), initrd };
}
