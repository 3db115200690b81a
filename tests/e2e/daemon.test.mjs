// Starting and stopping, and what the daemon tells the outside: events, metrics, the webhook, backups.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';

import { Lab, needsRoot, startLab, until } from './support/index.mjs';
import {
  addScriptedBench,
  assertProblem,
  connect,
  failNextJob,
  followEvents,
  head,
  metric,
  TINY_SUITE,
} from './support/wire.mjs';

test('mistakes at the start are named', async (t) => {
  const lab = await startLab(t);
  const fails = async (words, code, message) => {
    const outcome = await lab.run('ssdlab', ['serve', ...words]);
    assert.match(outcome.stderr, message);
    assert.equal(outcome.code, code);
  };
  const other = ['--data', lab.path('other')];
  await fails([], 2, /--data DIR is required/);
  await fails([...other, '--listen', '8440'], 2, /--listen: "8440" is not an address/);
  await fails([...other, '--webhook', 'file:///x'], 2, /--webhook: .*http/);
  assert.ok(!fs.existsSync(lab.path('other')));
  await fails([...other, '--listen', `127.0.0.1:${lab.port}`], 1, /already in use/);
  await fails(['--data', lab.data, '--listen', '127.0.0.1:0'], 1, /another/);
});

test('listening beyond loopback without TLS is warned of', needsRoot, async (t) => {
  const lab = await startLab(t);
  assert.doesNotMatch(lab.daemon.stderr, /TLS/);
  // In a network of its own, which leads nowhere.
  const words = ['serve', '--data', lab.path('exposed'), '--listen', '0.0.0.0:0'];
  await lab.spawn('ssdlab', words, { wrapper: ['unshare', '--net'] }).printed(/warning.*without TLS/);
});

test('the policy comes from the config file', async (t) => {
  const lab = new Lab(t);
  const config = lab.writeFile('daemon.yaml', 'policy-fills: 0\npolicy-trim: false\npolicy-pause: 1s\n');
  await lab.startDaemon({ flags: ['--config', config] });
  await addScriptedBench(lab);
  const order = (pause) =>
    lab.submit({ ...TINY_SUITE, method: { ...TINY_SUITE.method, pause } }, 1, { nonstandard: false });
  assert.equal((await order('1s'))[0].standard, true);
  await assert.rejects(order('0s'), /422.*pause/);
});

test('events give all drives and then those that change, and SIGTERM answers all who wait', async (t) => {
  const lab = await startLab(t);
  const bench = await addScriptedBench(lab, 'scripted', 3);
  const { events, ended } = await followEvents(lab);
  const first = await until(() => events[0]);
  assert.deepEqual([first.full, first.drives.length, first.benches[0].name], [true, 3, 'scripted']);
  await lab.api.patch('/drives/2', { label: 'two' });
  const change = await until(() => events.slice(1).find(({ drives }) => drives.length > 0));
  assert.deepEqual([change.full, change.drives.map(({ id }) => id)], [false, [2]]);
  await until(() => events.at(-1).revision > first.revision);

  const poll = bench.send('poll');
  await until(async () => (await metric(lab, 'ssdlab_http_requests_in_progress')) === 1);
  await connect(lab, head('POST', '/runs', lab.token('operator'), { 'Content-Length': 9 }));
  assert.equal((await lab.daemon.stop()).code, 0);
  await ended;
  assert.ok([200, 503].includes((await poll).status));
});

test('metrics are well formed and follow the lab', async (t) => {
  const lab = await startLab(t);
  await addScriptedBench(lab, 'scripted', 2);
  await lab.submit(TINY_SUITE, [1, 2], { hold: true });
  await lab.api.post('/runs/1/cancel');
  const text = await (
    await fetch(`${lab.url}/metrics`, { headers: { Authorization: `Bearer ${lab.token('viewer')}` } })
  ).text();
  for (const line of text.trimEnd().split('\n')) {
    assert.match(line, /^# (HELP|TYPE) \w+ .+$|^\w+({(\w+="([^"\\]|\\.)*",?)+})? [-+.e\d]+$/);
    assert.ok(line.startsWith('#') || text.includes(`# TYPE ${/^\w+/.exec(line)[0]} `), line);
  }
  const expected = [
    'bench_up{bench="scripted"} 1',
    'runs{state="held"} 1',
    'runs{state="cancelled"} 1',
    'runs{state="done"} 0',
  ];
  for (const line of expected) assert.ok(text.includes(`\nssdlab_${line}\n`), `${line} in ${text}`);
});

// Answers each notice with the status that `decide` gives.
async function startReceiver(lab, decide) {
  const notices = [];
  const server = http.createServer(async (request, response) => {
    notices.push({ ...(await json(request)), path: request.url, authorization: request.headers.authorization });
    const status = decide(notices.at(-1), notices.length);
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  lab.onClose(() => {
    server.close();
    server.closeAllConnections();
  });
  return { notices, url: `http://127.0.0.1:${server.address().port}/hook/` };
}

test('the webhook is told of runs, with bounded retries', async (t) => {
  const lab = new Lab(t);
  const statuses = {
    flaky: (count) => (count < 3 ? 503 : 204),
    broken: () => 500,
    refusing: () => 404,
    hung: () => null,
  };
  const { notices, url } = await startReceiver(
    lab,
    ({ run }, count) => statuses[run.error]?.(count) ?? (run.error ? null : 200),
  );
  const secret = lab.writeFile('hook.token', 'sesame\n');
  const flags = ['--webhook', url, '--webhook-retry', '1ms', '--webhook-token-file', secret, '--disk-warning', '1MiB'];
  await lab.startDaemon({ flags });
  const bench = await addScriptedBench(lab);
  const settled = async () =>
    (await metric(lab, 'ssdlab_webhook_delivered_total')) + (await metric(lab, 'ssdlab_webhook_dropped_total'));
  for (const [index, cause] of ['flaky', 'broken', 'refusing'].entries()) {
    await lab.submit(TINY_SUITE, 1);
    await failNextJob(bench, cause);
    await until(async () => (await settled()) === index + 1);
  }
  assert.deepEqual(
    notices.map(({ run }) => run.id),
    [1, 1, 1, 2, 2, 2, 2, 2, 3],
  );
  assert.equal(new Set(notices.map(({ id }) => id)).size, 3);
  const { event, text, path, authorization } = notices[0];
  assert.deepEqual([event, path, authorization], ['run-failed', '/hook/', 'Bearer sesame']);
  assert.equal(text, 'Run 1 (suite-1 on Scripted drive) failed: flaky');

  const agent = await lab.startAgent({ drives: [lab.scratchFile('disk', 2 ** 26)] });
  await lab.runSuite({ ...TINY_SUITE, method: { ...TINY_SUITE.method, duration: '200ms' } }, agent.drives[0]);
  await until(() => notices.at(-1).event === 'run-done');

  await lab.submit(TINY_SUITE, 1);
  await failNextJob(bench, 'hung');
  await until(() => notices.at(-1).run.error === 'hung');
  assert.equal((await lab.daemon.stop()).code, 0);

  const count = notices.length;
  await lab.startDaemon();
  await until(() => notices.length > count);
  assert.deepEqual(notices.slice(count), [notices[count - 1]]);
});

test('a backup made during a run restores as the manual says', async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ drives: [lab.scratchFile('disk', 2 ** 26)] });
  const done = await lab.runSuite(TINY_SUITE, agent.drives[0]);
  const samples = await lab.api.list(`/results/${done.results[0].id}/samples`);
  const [long] = await lab.submit(
    { ...TINY_SUITE, method: { ...TINY_SUITE.method, duration: '10m' } },
    agent.drives[0],
  );
  await lab.untilRun(long, (run) => run.results[0].state === 'running');
  assert.equal((await lab.cli(['backup', lab.path('copy.db')])).code, 0);
  const backup = await lab.api.request('GET', '/backup');
  assert.match(backup.headers.get('content-disposition'), /^attachment; filename="ssdlab-[-\d]+\.db"/);
  assert.deepEqual(
    fs.readdirSync(lab.data).filter((name) => name.includes('draft')),
    [],
  );
  await lab.api.put('/suites/later', TINY_SUITE);
  const oldOperator = lab.token('operator');

  await agent.stop();
  await lab.daemon.stop();
  fs.renameSync(lab.data, lab.path('old-data'));
  fs.mkdirSync(lab.data);
  fs.copyFileSync(lab.path('copy.db'), lab.path('data', 'ssdlab.db'));
  await lab.startDaemon();
  assert.deepEqual(await lab.as(oldOperator).get(`/runs/${done.id}`), done);
  assert.deepEqual(await lab.api.list(`/results/${done.results[0].id}/samples`), samples);
  assertProblem(await lab.api.request('GET', '/suites/later'), 404, /suite/);
  await lab.api.post(`/runs/${long.id}/cancel`);
  await agent.restart();
  assert.equal((await lab.runSuite(TINY_SUITE, agent.drives[0])).results[0].state, 'done');
});
