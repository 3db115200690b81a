// The real agent against loop devices and files that these tests make.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';

import { needsRoot, sleep, startLab, until } from './support/index.mjs';

const MIB = 1 << 20;
const READ = { id: 'read', kind: 'io', pattern: 'random', read_percent: 100, block: '4KiB', depth: 1 };

const suite = (method = {}, tests = [READ]) => ({
  method: { fills: 0, trim: true, pause: '0s', region: '4MiB', duration: '200ms', sample_interval: '100ms', ...method },
  tests,
});
const tool = (program, words, input) => execFileSync(program, words, { input, stdio: 'pipe', encoding: 'utf8' }).trim();
const digest = (file) => createHash('sha1').update(fs.readFileSync(file)).digest('hex');
const codes = (result) => result.flags.map((flag) => flag.code);
const untilDrive = (lab, drive, condition) =>
  until(async () => {
    const now = await lab.api.get(`/drives/${drive.id}`);
    return condition(now) && now;
  }, String(condition));
const untilRefused = (lab, drive, reason) => untilDrive(lab, drive, (now) => reason.test(now.reason));
// The short wait before a retry counts as a pause too.
const untilPause = (lab, run, attempt = 1) =>
  lab.untilRun(run, (now) => now.waiting?.remaining_s > 600 && now.results[0].attempt === attempt);

const MAKERS = {
  ext4: (path) => tool('mkfs.ext4', ['-q', path]),
  xfs: (path) => tool('mkfs.xfs', ['-q', path]),
  btrfs: (path) => tool('mkfs.btrfs', ['-q', path]),
  swap: (path) => tool('mkswap', [path]),
  dos: (path) => tool('sfdisk', ['--no-tell-kernel', path], 'label: dos\n,'),
  gpt: (path) => tool('sfdisk', ['--no-tell-kernel', path], 'label: gpt\n,'),
};

test('every kind of signature needs consent, and none is left after it', needsRoot, async (t) => {
  const lab = await startLab(t);
  const types = Object.keys(MAKERS);
  const paths = types.map((type) => lab.loopDevice(type, 320 * MIB).path);
  types.forEach((type, index) => MAKERS[type](paths[index]));
  const wary = await lab.startAgent({ drives: paths });
  for (const [index, drive] of wary.drives.entries()) {
    assert.equal(drive.state, 'refused');
    assert.match(drive.reason, new RegExp(`\\(${types[index]}\\).*--erase`));
  }
  await wary.stop();

  const { drives } = await lab.startAgent({ drives: paths, erase: paths });
  for (const run of await lab.submit(suite({ trim: false }), drives)) await lab.finished(run);
  for (const path of paths) assert.equal(tool('wipefs', [path]), '');
});

test('a drive in use is refused in spite of consent, and stays as it is', needsRoot, async (t) => {
  const lab = await startLab(t);
  const [mounted, stacked, twice] = ['mounted', 'stacked', 'twice'].map((name) => lab.loopDevice(name, 16 * MIB));
  MAKERS.ext4(mounted.path);
  fs.mkdirSync(lab.path('mount'));
  tool('mount', ['-o', 'ro', mounted.path, lab.path('mount')]);
  lab.onClose(() => tool('umount', [lab.path('mount')]));
  const above = [stacked.path, twice.file].map((below) => tool('losetup', ['--find', '--show', below]));
  lab.onClose(() => tool('losetup', ['--detach', ...above]));
  const reasons = {
    [mounted.path]: /it is mounted at/,
    [mounted.file]: /held by the loop device/,
    [stacked.path]: /held by the loop device/,
    [above[0]]: /a loop device over the disk/,
    [twice.path]: /its backing file is held by the loop device/,
  };
  const before = digest(mounted.file);
  const { drives } = await lab.startAgent({ drives: Object.keys(reasons), erase: Object.keys(reasons) });
  await lab.api.put('/suites/short', { title: 'Short', ...suite() });
  for (const drive of drives) {
    assert.match(drive.reason, reasons[drive.path]);
    const answer = await lab.api.request('POST', '/runs', { suite: 'short', drives: [drive.id], nonstandard: true });
    assert.equal(answer.status, 409);
  }
  assert.equal(digest(mounted.file), before);
});

test('a claim that no table shows refuses a drive for as long as it lasts', needsRoot, async (t) => {
  const lab = await startLab(t);
  const { path } = lab.loopDevice('claimed', 16 * MIB);
  const claim = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_EXCL);
  const agent = await lab.startAgent({ drives: [path], erase: [path] }).finally(() => fs.closeSync(claim));
  assert.match(agent.drives[0].reason, /another program has claimed it/);
  await untilDrive(lab, agent.drives[0], (now) => now.state === 'ready');
});

test('a job waits for a claim that lingers for a moment', needsRoot, async (t) => {
  const lab = await startLab(t);
  const { path } = lab.loopDevice('claimed', 16 * MIB);
  const agent = await lab.startAgent({ drives: [path] });
  const claim = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_EXCL);
  const [run] = await lab.submit(suite(), agent.drives[0]);
  await agent.printed(/job \d+ of run/);
  await sleep(200);
  fs.closeSync(claim);
  await lab.finished(run);
});

test('consent is spent by the first write, across a crash too', needsRoot, async (t) => {
  const lab = await startLab(t);
  const { path } = lab.loopDevice('drive', 16 * MIB);
  MAKERS.ext4(path);
  let agent = await lab.startAgent({ drives: [path], erase: [path] });
  const [drive] = agent.drives;
  await lab.runSuite(suite({ fills: 1 }), drive);
  agent = await agent.restart();
  await lab.runSuite(suite(), drive);
  MAKERS.ext4(path);
  await untilRefused(lab, drive, /ext4.*newer than the consent/);
  agent = await agent.restart('SIGTERM');
  assert.equal(agent.drives[0].state, 'refused');

  const forget = ['forget', path, '--state', agent.state];
  assert.match((await lab.run('ssdlab-agent', forget)).stderr, /another agent is using/);
  await agent.stop();
  assert.equal((await lab.run('ssdlab-agent', forget)).code, 0);
  assert.equal((await agent.restart()).drives[0].state, 'ready');
});

test('the agent follows a drive to its new name, and leaves the newcomer alone', needsRoot, async (t) => {
  const lab = await startLab(t);
  const [mine, theirs] = ['mine', 'theirs'].map((name) => lab.loopDevice(name, 16 * MIB));
  const name = lab.path('name');
  fs.symlinkSync(mine.path, name);
  const [drive] = (await lab.startAgent({ drives: [name], erase: [name] })).drives;
  fs.unlinkSync(name);
  fs.symlinkSync(theirs.path, name);
  await untilDrive(lab, drive, (now) => now.path === mine.path);
  const before = digest(theirs.file);
  await lab.runSuite(suite({ fills: 1 }), drive);
  assert.equal(digest(theirs.file), before);
  assert.notEqual(digest(mine.file), before);
  mine.detach();
  await untilDrive(lab, drive, (now) => now.state === 'offline');
});

test('writes and discards in a pause cost an attempt each, and the third ends the test', needsRoot, async (t) => {
  const lab = await startLab(t);
  const { path } = lab.loopDevice('drive', 16 * MIB);
  const { drives } = await lab.startAgent({ drives: [path] });
  const [run] = await lab.submit(suite({ pause: '1h' }), drives);
  const write = () => tool('dd', ['if=/dev/zero', `of=${path}`, 'bs=4k', 'count=1', 'oflag=direct']);
  const discard = () => tool('blkdiscard', ['--length', '1MiB', path]);
  for (const [index, intrude] of [write, discard, write].entries()) {
    await untilPause(lab, run, index + 1);
    intrude();
  }
  const [result] = (await lab.untilRun(run, (now) => now.results[0].state === 'failed')).results;
  assert.match(result.reason, /another program wrote 4 KiB/);
});

test('a file system made on a file during a pause stops the run and survives', async (t) => {
  const lab = await startLab(t);
  const file = lab.scratchFile('drive', 16 * MIB);
  const [run] = await lab.submit(suite({ pause: '1h' }), (await lab.startAgent({ drives: [file] })).drives);
  await untilPause(lab, run);
  MAKERS.ext4(lab.scratchFile('volume', 16 * MIB));
  tool('dd', [`if=${lab.path('volume')}`, `of=${file}`, 'bs=16M', 'conv=notrunc']);
  assert.match((await lab.finished(run, 'failed')).error, /ext4/);
  assert.equal(digest(file), digest(lab.path('volume')));
});

test('a clean measurement has no foreign flag, and a foreign read in one is flagged', needsRoot, async (t) => {
  const lab = await startLab(t);
  const { path } = lab.loopDevice('drive', 16 * MIB);
  const { drives } = await lab.startAgent({ drives: [path] });
  const mixed = suite({ fills: 1, pause: '200ms' }, [{ ...READ, read_percent: 50, depth: 8, threads: 2 }]);
  const isForeign = (code) => code.startsWith('foreign');
  assert.deepEqual(codes((await lab.runSuite(mixed, drives)).results[0]).filter(isForeign), []);

  const [run] = await lab.submit(suite({ duration: '1s' }), drives);
  const read = () => tool('dd', [`if=${path}`, 'of=/dev/null', 'bs=4k', 'count=1', 'iflag=direct']);
  const done = await lab.untilRun(run, (now) => read() === '' && now.state === 'done');
  assert.deepEqual(codes(done.results[0]).filter(isForeign), ['foreign-read']);
  assert.equal(done.results[0].attempt, 1);
});
