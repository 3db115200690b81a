// What the guest boots: Debian's kernel, and an initramfs with busybox, udev and the agent.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { programPath } from '../../e2e/support/program.mjs';

const TOOLS = ['busybox', 'smartctl', 'mkfs.ext4', 'mkfs.ntfs', 'mkfs.exfat', 'sfdisk'];
const UDEV_PARTS = ['ata_id', 'scsi_id', 'rules.d/60-block.rules', 'rules.d/60-persistent-storage.rules'];

const INIT = `#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
for module in $(cat /modules/order); do insmod /modules/$module; done
ip address add 10.0.2.15/24 dev eth0
ip link set eth0 up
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

// By the module's name. Later kernels compress the files.
function findModules(tree) {
  const files = output('find', [tree, '-name', '*.ko', '-o', '-name', '*.ko.xz'], { maxBuffer: 1 << 24 }).trim().split('\n');
  return new Map(files.map((file) => [path.basename(file).replace(/\.ko.*/, '').replaceAll('-', '_'), file]));
}

// Each comes after those that it depends on.
function inLoadingOrder(names, files, order = new Set()) {
  for (const name of names.filter((each) => !order.has(each))) {
    assert.ok(files.has(name), `the kernel has no module ${name}`);
    const needs = output('modinfo', ['--field', 'depends', files.get(name)]).match(/[\w-]+/g) ?? [];
    inLoadingOrder(needs.map((need) => need.replaceAll('-', '_')), files, order);
    order.add(name);
  }
  return [...order];
}

function unpackKernel(kernel, folder) {
  const [name] = /linux-image-\d\S+/.exec(output('apt-cache', ['depends', kernel.package]).replace(/.*/, ''));
  const tree = path.join(folder, 'package');
  unpackPackage(name, folder, tree);
  const files = findModules(tree);
  const builtIn = output('find', [tree, '-name', 'modules.builtin', '-exec', 'cat', '{}', '+']);
  const order = inLoadingOrder(kernel.modules.filter((module) => !builtIn.includes(`/${module}.ko`)), files);
  fs.mkdirSync(path.join(folder, 'modules'));
  for (const module of order) {
    const content = execFileSync('xz', ['--decompress', '--stdout', '--force', files.get(module)], { maxBuffer: 1 << 26 });
    fs.writeFileSync(path.join(folder, 'modules', module), content);
  }
  fs.writeFileSync(path.join(folder, 'modules/order'), order.join('\n'));
  fs.copyFileSync(path.join(tree, 'boot', name.replace('linux-image', 'vmlinuz')), path.join(folder, 'vmlinuz'));
  fs.rmSync(tree, { recursive: true });
}

function fetchParts(kernel, folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  unpackKernel(kernel, folder);
  unpackPackage('udev', folder, path.join(folder, 'udev'));
}

// Fetched once for each build folder.
function debianParts(kernel) {
  const folder = programPath(`vm-${kernel.package}`);
  const stamp = path.join(folder, 'wanted');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === kernel.modules.join()) return folder;
  try {
    fetchParts(kernel, folder);
  } catch (failure) {
    if (process.getuid() !== 0) throw failure;
    // The package lists may be missing, or name a kernel that has since been withdrawn.
    output('flock', [os.tmpdir(), 'apt-get', 'update', '-qq']);
    fetchParts(kernel, folder);
  }
  fs.writeFileSync(stamp, kernel.modules.join());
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

// kernel: {package, modules}, with Debian's package that depends on the newest of a series. Gives {kernel, initrd}.
export function makeImage(kernel, folder) {
  const debian = debianParts(kernel);
  const root = path.join(folder, 'root');
  const tools = TOOLS.map((tool) => output('which', [tool]).trim());
  for (const program of [...tools, path.join(debian, 'udev/bin/udevadm'), programPath('ssdlab-agent')]) {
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
