import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';

import { freePort, startLab, until } from './support/index.mjs';

const SUITE = `title: Short
method: {fills: 0, pause: 1m, region: 1GiB, duration: 10s}
tests:
  - {id: read, kind: io, pattern: random, read_percent: 100, block: 4KiB, depth: 1}
`;

let lab;

before(async () => {
  lab = await startLab(null);
  await lab.startAgent({ simulate: ['no-cache', 'three-phase', 'uneven'] });
  await lab.api.put('/suites/short', SUITE);
});
after(() => lab.close());

async function ok(...words) {
  const { code, stdout, stderr } = await lab.cli(words);
  assert.equal(code, 0, stderr);
  return stdout;
}

async function json(...words) {
  return JSON.parse(await ok(...words, '--json'));
}

async function fails(words, status, pattern, options) {
  const { code, stderr } = await lab.cli(words, options);
  assert.match(stderr, pattern);
  assert.equal(code, status);
}

async function held(...drives) {
  return (await json('submit', 'short', ...drives, '--nonstandard', '--hold')).items.map((run) => run.id);
}

test('every command has help with examples', async () => {
  const names = [...(await ok('--help')).matchAll(/^ {2}([a-z]+(?: [a-z]+)?) +[A-Z]/gm)].map((match) => match[1]);
  assert.ok(names.length >= 28 && names.includes('tokens revoke'), names.join());
  for (const name of names) {
    assert.match(await ok(...name.split(' '), '--help'), new RegExp(`^Usage: ssdlab ${name} [^]*Examples:\\n.*ssdlab ${name}`));
  }
  assert.match(await ok('--version'), /^ssdlab \d+\.\d+\.\d+\n$/);
});

test('mistakes and failures are named, with their own exit status', async () => {
  await fails(['drive'], 2, /no command "drive"/);
  await fails(['drives', '--colour'], 2, /unknown flag --colour/);
  await fails(['submit', 'short'], 2, /SUITE DRIVE\.\.\./);
  await fails(['cancel', 'seven'], 1, /"seven" is not a run's number/);
  await fails(['runs', '999'], 1, /999/);
  await fails(['drives', '--daemon', `http://127.0.0.1:${await freePort()}`], 1, /127\.0\.0\.1:\d+: no answer/);
  await fails(['drives'], 1, /no token/, { env: { SSDLAB_TOKEN_FILE: '', XDG_CONFIG_HOME: lab.folder } });
  await fails(['submit', 'short', '1', '--nonstandard'], 1, /operator/, { role: 'viewer' });
  await fails(['submit', 'short', '1'], 1, /below the lab's policy/);
});

test('the token may lie in the config folder', async () => {
  fs.mkdirSync(lab.path('config/ssdlab'), { recursive: true });
  fs.copyFileSync(lab.tokenFile('viewer'), lab.path('config/ssdlab/token'));
  const { stdout } = await lab.cli(['benches'], { env: { SSDLAB_TOKEN_FILE: '', XDG_CONFIG_HOME: lab.path('config') } });
  assert.match(stdout, /^bench +online/m);
});

test('tables stay aligned, and text cannot steer the terminal', async () => {
  await ok('drives', 'label', 'sim:uneven', '固态硬盘 é');
  const rows = (await ok('drives', 'list')).split('\n');
  const serialColumn = (text) => rows.find((row) => row.includes(text)).indexOf(' SIM');
  assert.equal(serialColumn('固态硬盘'), serialColumn('sim:no-cache') - 4);

  const [run] = await held('sim:uneven');
  await lab.api.patch(`/runs/${run}`, { note: 'one\ntwo\u202e' });
  assert.match(await ok('runs', run), /^Note +one\\x0atwo\\xe2\\x80\\xae$/m);
  await ok('cancel', run);
});

test('a name that fits two drives queues nothing', async () => {
  const [first, second] = (await json('drives')).items;
  await ok('drives', 'label', second.serial, String(first.id));
  const before = await json('runs');
  await fails(['submit', 'short', first.id, '--nonstandard'], 1, /fits 2 drives: write id:\d+ or id:\d+/);
  await fails(['submit', 'short', `id:${first.id}`, 'nothing', '--nonstandard'], 1, /no drive has .* "nothing"/);
  assert.equal((await json('runs')).items.length, before.items.length);
  assert.equal((await json('drives', 'label', `id:${second.id}`, second.model)).label, second.model);
});

test('suites are checked, saved, shown and removed', async () => {
  const file = lab.writeFile('mine.yaml', SUITE);
  await fails(['suites', 'add', 'mine', lab.writeFile('bad.yaml', SUITE.replace('1GiB', '1'))], 1, /bad\.yaml: line 2: region/);
  await ok('suites', 'add', 'mine', file, '--dry-run');
  assert.doesNotMatch(await ok('suites'), /mine/);
  await ok('suites', 'add', 'mine', file);
  assert.equal(await ok('suites', 'show', 'mine'), SUITE);
  await ok('suites', 'remove', 'mine');
  await fails(['suites', 'show', 'mine'], 1, /mine/);
});

test('a dry run gives steps, time and bytes, and queues nothing', async () => {
  const text = await ok('submit', 'review-2018', 'sim:no-cache', '--dry-run');
  assert.match(text, /would erase drive \d+: No cache SATA 256 GB/);
  assert.match(text, /discard, prepare, pause 15 min, measure/);
  assert.match(text, /In all, about \d+ h.* TiB written/);
  assert.deepEqual((await json('runs', '--suite', 'review-2018')).items, []);
});

test('submit --watch ends with the results', async () => {
  const { code, stdout, stderr } = await lab.cli(['submit', 'short', 'sim:no-cache', '--nonstandard', '--watch']);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /Run \d+, No cache SATA 256 GB: done/);
  assert.match(stdout, /^Marks +simulated, nonstandard$/m);
  assert.match(stdout, /Random read, 4 KiB, depth 1 .*(7,[89]|8,[0-2])\d\d IOPS/);
});

test('hold, resume, analyse, cancel and delete', async () => {
  const [kept, dropped] = await held('sim:no-cache', 'sim:three-phase');
  assert.equal((await json('runs', '--state', 'held')).items.length, 2);
  await fails(['cancel', '998', dropped, '999'], 1, /998[^]*999/);
  await fails(['watch', dropped], 1, /ended as cancelled/);
  await ok('resume', kept);
  assert.equal((await json('watch', kept)).items[0].state, 'done');
  await fails(['hold', kept], 1, /done|ended/);
  assert.equal(await ok('analyse', kept), `Analysed run ${kept}.\n`);
  await ok('delete', `${kept},${dropped}`);
  assert.equal((await lab.api.request('GET', `/runs/${kept}`)).status, 404);
});

test('compare prints tables, and writes each format', async () => {
  const submitted = await json('submit', 'short', 'sim:no-cache', 'sim:three-phase', '--nonstandard', '--watch');
  const runs = submitted.items.map((run) => run.id);
  const text = await ok('compare', ...runs, '--reference', runs[0]);
  assert.match(text, /^Three-phase SATA 250 GB \[1\] +\*1[01],\d{3} \(13\d%\)/m);
  assert.match(text, /Each of them: simulated, nonstandard/);
  assert.deepEqual((await json('compare', ...runs)).runs.map((run) => run.id), runs);

  for (const [ending, start] of Object.entries({ csv: /IOPS/, md: /^#/, xlsx: /^PK/, html: /^<!doctype html/i })) {
    await ok('compare', ...runs, '--output', `report.${ending}`);
    assert.match(fs.readFileSync(lab.path(`report.${ending}`), 'latin1'), start);
  }
  const [chart] = (await json('compare', ...runs, '--list-charts')).items;
  assert.match(await ok('compare', ...runs, '--chart', chart.id), /<svg/);

  const report = fs.readFileSync(lab.path('report.md'));
  await fails(['compare', '999', '--output', 'report.md'], 1, /999/);
  assert.deepEqual(fs.readFileSync(lab.path('report.md')), report);
  await fails(['compare', ...runs, '--output', 'report.pdf'], 1, /--format/);
  assert.deepEqual(fs.readdirSync(lab.folder).filter((name) => name.endsWith('.part')), []);
});

test('a trace is added from standard input, listed and removed', async () => {
  const input = 'fio version 2 iolog\ndisk add\ndisk open\ndisk read 0 8192\ndisk write 8192 4096\ndisk close\n';
  const added = await lab.cli(['traces', 'add', 'mine', '-', '--description', 'a & b'], { input });
  assert.equal(added.stdout, 'Saved the trace mine: 2 requests.\n', added.stderr);
  assert.match(await ok('traces'), /^mine +2 +8 KiB +4 KiB +no +a & b$/m);
  await ok('traces', 'remove', 'mine');
  assert.doesNotMatch(await ok('traces'), /^mine/m);
  await fails(['traces', 'add', 'mine', 'absent.iolog'], 1, /absent\.iolog/);
});

test('an imported time series becomes a run', async () => {
  const rows = Array.from({ length: 100 }, (_, i) => `${(i + 1) * 1000}, ${(i < 20 ? 400 : 100) * 1024}, 1, 0, 0\n`);
  const flags = ['--model', 'Alpha 500', '--kind', 'linear-write', '--capacity', '500GB'];
  const [run] = (await json('import', lab.writeFile('bw.log', rows.join('')), ...flags)).items;
  assert.match(await ok('runs', run.id), /Alpha 500[^]*imported[^]*7\.81 GiB.* 400 MiB\/s.* 100 MiB\/s/);
});

test('tokens, the audit log and a backup', async () => {
  const token = (await ok('tokens', 'create', 'guest', '--role', 'viewer')).trim();
  assert.equal((await lab.as(token).get('/me')).role, 'viewer');
  assert.match(await ok('tokens'), /^guest +viewer/m);
  await ok('tokens', 'revoke', 'guest');
  assert.equal((await lab.as(token).request('GET', '/me')).status, 401);
  assert.match(await ok('audit', '--limit', '1'), /^TIME.*\n.* token\.revoke .*guest.*\n$/);

  await ok('backup', 'copy.db');
  assert.match(fs.readFileSync(lab.path('copy.db'), 'latin1'), /^SQLite format 3/);
  assert.equal(fs.statSync(lab.path('copy.db')).mode & 0o777, 0o600);
  await fails(['backup', 'copy.db'], 1, /exists/);
});

test('watching outlasts a restart of the daemon', async () => {
  const [run] = await held('sim:no-cache');
  const watcher = lab.spawn('ssdlab', ['watch', run], { env: lab.environment() });
  await watcher.printed(/Run \d+/);
  await lab.daemon.stop();
  await watcher.printed(/Still trying/);
  await lab.startDaemon();
  await ok('cancel', run);
  await until(() => !watcher.running);
  assert.match(watcher.stderr, /ended as cancelled/);
});
