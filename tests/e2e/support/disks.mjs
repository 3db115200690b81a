import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

// An ordinary user's PATH lacks mkfs and its like.
process.env.PATH += ':/usr/sbin:/sbin';

// Options for test(): `test('...', needsRoot, ...)`. In CI such a test fails rather than skips.
export const needsRoot = {
  skip: process.getuid() !== 0 && process.env.CI !== 'true' && 'loop devices and mounts need root',
};

export function makeSparseFile(path, bytes) {
  fs.writeFileSync(path, '', { flag: 'wx' });
  fs.truncateSync(path, bytes);
  return path;
}

// Gives {path, file, detach}. Only the first detach acts, as the name may be another's by the second.
export function attachLoopDevice(file, sectorBytes) {
  const flags = ['--find', '--show', '--direct-io=on', '--sector-size', String(sectorBytes)];
  const path = execFileSync('losetup', [...flags, file], { encoding: 'utf8' }).trim();
  const detach = () => {
    const attached = execFileSync('losetup', ['--associated', file], { encoding: 'utf8' });
    if (attached.includes(`${path}:`)) execFileSync('losetup', ['--detach', path]);
  };
  return { path, file, detach };
}
