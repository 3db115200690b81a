// Earlier releases, built from the project's history.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const PROJECT = fileURLToPath(new URL('../../..', import.meta.url));

export const LAST_RELEASE = 'e683407';

// Options for test(). An unpacked archive or a shallow clone has no earlier commits.
export function needsRelease(commit) {
  const found = spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: PROJECT }).status === 0;
  return { skip: !found && `the history does not reach ${commit}` };
}

// Gives the folder with its two programs, which is kept for the next time.
export function buildRelease(commit) {
  const folder = path.join(PROJECT, 'build-releases', commit);
  const build = path.join(folder, 'build');
  const run = (file, ...words) => execFileSync(file, words, { cwd: folder, stdio: 'pipe' });
  if (!fs.existsSync(path.join(build, 'build.ninja'))) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    run('git', '-C', PROJECT, 'archive', '--output', path.join(folder, 'source.tar'), commit);
    run('tar', '--extract', '--file', 'source.tar');
    fs.symlinkSync(path.join(PROJECT, 'node_modules'), path.join(folder, 'node_modules'));
    // Unoptimised, which builds three times as fast.
    run('cmake', '-B', build, '-G', 'Ninja', '-DCMAKE_BUILD_TYPE=None');
  }
  run('cmake', '--build', build, '--parallel', '2');
  return build;
}

// Later releases may add keys, but must keep all that there was.
export function assertHolds(got, kept, place) {
  if (kept === null || typeof kept !== 'object') return assert.equal(got, kept, place);
  if (Array.isArray(kept)) assert.equal(got?.length, kept.length, place);
  for (const key of Object.keys(kept)) assertHolds(got?.[key], kept[key], `${place}/${key}`);
}

// The same for the keys and types alone, of a reply whose values may be corrected or worded anew.
export function assertKeepsShape(got, kept, place) {
  if (kept === null || got === null) return;
  assert.equal(typeof got, typeof kept, place);
  if (typeof kept !== 'object') return;
  const keys = Array.isArray(kept) ? Object.keys(kept).slice(0, got.length) : Object.keys(kept);
  for (const key of keys) assertKeepsShape(got[key], kept[key], `${place}/${key}`);
}
