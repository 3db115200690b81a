import assert from 'node:assert/strict';
import fs from 'node:fs';
import net from 'node:net';
import { test } from 'node:test';

import { Api, Lab, until } from './support/index.mjs';

async function startDemo(t, flags) {
  const lab = new Lab(t);
  const demo = lab.spawn('ssdlab', ['demo', ...flags], { env: { TMPDIR: lab.folder } });
  const [, url, token] = await demo.printed(/(http:\S+)\/#token=(\S+)\n/);
  const children = fs.readFileSync(`/proc/${demo.pid}/task/${demo.pid}/children`, 'utf8').trim().split(' ');
  return { lab, demo, children, api: new Api(url, token) };
}

// An orphan stays in /proc until something reaps it, but without a command line.
function isRunning(pid) {
  try {
    return fs.readFileSync(`/proc/${pid}/cmdline`).length > 0;
  } catch {
    return false;
  }
}

test('the demo tests its drives on a free port, and Ctrl-C leaves nothing', async (t) => {
  // If this fails the usual port is taken already, which serves as well.
  const squatter = net.createServer();
  await new Promise((resolve) => squatter.on('error', resolve).listen(8440, '127.0.0.1', resolve));
  t.after(() => squatter.close());

  const { lab, demo, children, api } = await startDemo(t, []);
  assert.doesNotMatch(api.url, /:8440$/);
  const runs = (await api.list('/runs')).reverse();
  const qualifying = ['incoming', 'incoming', 'endurance', ...Array(8).fill('incoming')].map((suite) => `${suite} simulated true`);
  const expected = [...Array(6).fill('review-2018 simulated true'), ...qualifying, 'quick stand-in false'];
  assert.deepEqual(runs.map((run) => `${run.suite} ${run.target} ${run.standard}`), expected);
  assert.equal(new Set(runs.map((run) => run.model)).size, 11);
  await until(async () => (await api.get('/runs/1')).results[0].metrics?.bytes_per_s > 0);

  const { code, stderr } = await demo.stop('SIGINT');
  assert.equal(code, 0, stderr);
  assert.equal(children.length, 2);
  assert.deepEqual(children.filter(isRunning), []);
  assert.deepEqual(fs.readdirSync(lab.folder), []);
});

test('the programs of a demo that is killed end too', async (t) => {
  const { demo, children } = await startDemo(t, ['--listen', '127.0.0.1:0']);
  assert.equal(children.filter(isRunning).length, 2);
  await demo.kill();
  await until(() => !children.some(isRunning));
});

test('a daemon that cannot start ends the demo with its reason', async (t) => {
  const lab = new Lab(t);
  const { code, stderr } = await lab.run('ssdlab', ['demo', '--listen', '127.0.0.1:port'], { env: { TMPDIR: lab.folder } });
  assert.equal(code, 1);
  assert.match(stderr, /the daemon ended with status \d: .*127\.0\.0\.1:port/);
  assert.deepEqual(fs.readdirSync(lab.folder), []);
});
