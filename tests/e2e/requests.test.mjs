// Requests that are wrong, too large or too slow, and what every reply has in common.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, it, test } from 'node:test';

import { MiB, startLab, until } from './support/index.mjs';
import { addScriptedBench, assertProblem, connect, head, metric } from './support/wire.mjs';

// On a connection of its own, which the test can watch.
function sendAsAgent(lab, route) {
  const body = JSON.stringify({ protocol: 1, bench: 'b', session: 's', instance: 'i', slots: 1, drives: [] });
  return connect(lab, head('POST', `/agent/${route}`, lab.token('agent'), { 'Content-Length': body.length }) + body);
}

describe('one daemon', () => {
  let lab;
  before(async () => {
    lab = await startLab(null);
    await addScriptedBench(lab, 'many', 5);
  });
  after(() => lab.close());

  it('names the cause of each mistake', async () => {
    const mistakes = [
      ['GET', '/nothing', undefined, 404, /no route/],
      ['GET', '/runs/', undefined, 404, /no route/],
      ['GET', '/runs/x', undefined, 404, /id "x"/],
      ['GET', '/runs/0', undefined, 404, /id "0"/],
      ['GET', '/runs/99999999999999999999', undefined, 404, /id/],
      ['GET', '/runs/7', undefined, 404, /run/],
      ['PUT', '/runs', '{}', 405, /takes GET, POST/],
      ['GET', '/runs?stat=done', undefined, 422, /unknown parameter "stat".* state/],
      ['GET', '/runs?state=over', undefined, 422, /state must be queued/],
      ['GET', '/runs?limit=0', undefined, 422, /limit/],
      ['GET', '/runs?limit=1&limit=2', undefined, 422, /twice/],
      ['GET', '/runs?after=-1', undefined, 422, /after/],
      ['GET', '/runs?search=%ff', undefined, 400, /UTF-8/],
      ['DELETE', '/tokens/viewer%00x', undefined, 400, /NUL/],
      ['PUT', '/suites/a%2Fb', 'tests: []', 422, /name/],
      ['POST', '/runs', '', 400, /empty/],
      ['POST', '/runs', '{"suite": ', 400, /./],
      ['POST', '/runs', '[]', 422, /object/],
      ['POST', '/runs', '{"suite": "a", "suite": "b"}', 400, /duplicate/],
      ['POST', '/runs', Buffer.from('{"suite": "\xff"}', 'latin1'), 400, /./],
      ['POST', '/runs', ' '.repeat(MiB + 1), 413, /limit of 1 MiB/],
    ];
    for (const [method, path, body, status, detail] of mistakes) {
      assertProblem(await lab.api.request(method, path, body), status, detail);
    }
    assert.match((await lab.api.request('POST', '/runs', '['.repeat(100_000))).json.detail, /nest|deep/);
    assert.equal((await lab.api.request('PUT', '/runs')).headers.get('allow'), 'GET, POST');
    assertProblem(await lab.api.request('POST', '/runs', {}, { 'Content-Encoding': 'gzip' }), 415, /Encoding/);
    assertProblem(await lab.api.request('POST', '/runs', {}, { 'Idempotency-Key': 'k'.repeat(256) }), 400, /255/);
    assert.equal((await lab.api.request('PUT', '/suites/x', 'title: x\ntests:\n  - {id: a, kind: no}\n')).json.line, 3);
  });

  it('refuses a large body before it is sent, and also if its length is not announced', async () => {
    const token = lab.token('operator');
    const announced = await connect(lab, head('POST', '/runs', token, { 'Content-Length': 2 ** 40 }));
    await announced.answered(/^HTTP\/1.1 413 /);

    const chunk = `${MiB.toString(16)}\r\n${' '.repeat(MiB)}\r\n`;
    const chunked = await connect(lab, head('POST', '/runs', token, { 'Transfer-Encoding': 'chunked' }));
    chunked.write(`${chunk}${chunk}0\r\n\r\n`);
    await chunked.answered(/^HTTP\/1.1 413 /);
  });

  it('takes an upload whole, also one that ends with a page, and leaves no file', async () => {
    const text = 'drive,test,value,unit\nOld,Boot,12.5,s'.padEnd(16 * 4096, '\n');
    const files = fs.readdirSync(lab.data);
    await lab.api.post('/imports', text);
    assert.equal(await lab.api.get('/imports/1/original'), text);
    assertProblem(await lab.api.request('POST', '/imports', Buffer.alloc(16 * MiB + 1)), 413, /16 MiB/);
    assert.deepEqual(fs.readdirSync(lab.data), files);
  });

  it('lets a client that reads only after sending all see its refusal', async () => {
    const socket = await connect(lab, head('POST', '/runs', null, { 'Content-Length': 32 * MiB }));
    socket.pause();
    assert.ifError(await new Promise((resolve) => socket.write(Buffer.alloc(32 * MiB), resolve)));
    await socket.resume().answered(/^HTTP\/1.1 401 /);
  });

  it('keeps a connection through refusals, and outlives garbage', async () => {
    const token = lab.token('viewer');
    const socket = await connect(
      lab,
      head('GET', '/me', null) + head('GET', '/runs', token) + head('HEAD', '/me', token),
    );
    await socket.answered(/HTTP\/1.1 401 .*HTTP\/1.1 200 .*"items".*HTTP\/1.1 200 .*\r\n\r\n$/s);
    const garbage = ['\x01\x02\x03\r\n\r\n', 'GET\r\n\r\n', head('GET', '/me', 'x'.repeat(100_000))];
    for (const text of [...garbage, head('POST', '/session', null, { 'Content-Length': -1, 'X-Ssdlab': 1 })]) {
      const broken = await connect(lab, text);
      await until(() => broken.isClosed);
      assert.doesNotMatch(broken.received, /^HTTP\/1.1 2/);
    }
    assert.equal((await lab.api.get('/me')).role, 'operator');
  });

  it('carries the filters to the next page', async () => {
    const first = await lab.api.get('/drives?limit=2&search=scripted+drive');
    assert.equal(first.next, '/api/v1/drives?after=2&limit=2&search=scripted%20drive');
    assert.deepEqual(
      (await lab.api.list(first.next)).map(({ id }) => id),
      [3, 4, 5],
    );
  });

  it('tags and compresses what is fetched', async () => {
    const get = (headers) => lab.api.request('GET', '/drives', undefined, headers);
    const [packed, plain] = [await get(), await get({ 'Accept-Encoding': 'br, gzip;q=0' })];
    assert.deepEqual([packed.headers.get('content-encoding'), plain.headers.get('content-encoding')], ['gzip', null]);
    assert.equal(packed.text, plain.text);
    const known = { 'If-None-Match': `"other", ${plain.headers.get('etag')}` };
    assert.equal((await get(known)).status, 304);
    await lab.api.patch('/drives/1', { label: 'changed' });
    assert.equal((await get(known)).json.items[0].label, 'changed');
  });

  it('serves the dashboard to anyone, under a content security policy', async () => {
    const page = await fetch(`${lab.url}/runs/7?tab=x`);
    assert.match(await page.text(), /<title>/);
    assert.match(page.headers.get('content-security-policy'), /^default-src 'self';.*frame-ancestors 'none'/);
    assert.match((await fetch(`${lab.url}/dashboard.js`)).headers.get('content-type'), /^text\/javascript/);
    assert.equal((await fetch(`${lab.url}/runs`, { method: 'POST' })).status, 405);
    const { headers } = await lab.api.request('GET', '/me');
    assert.match(headers.get('content-security-policy'), /^default-src 'none'/);
    assert.equal(headers.get('x-content-type-options'), 'nosniff');
  });
});

test('connections that do nothing cannot keep agents out', async (t) => {
  const lab = await startLab(t, { flags: ['--max-connections', 16, '--idle-timeout', '24h'] });
  const loiterers = [];
  while (loiterers.length < 40) loiterers.push(await connect(lab, 'GET / HTTP/1.1\r\n'));
  await (await sendAsAgent(lab, 'hello')).answered(/^HTTP\/1.1 200 /);
  await until(() => loiterers.filter((socket) => socket.isClosed).length >= 40 - 16);
});

test('silent and trickling clients are closed, but not a waiting poll', async (t) => {
  const lab = await startLab(t, { flags: ['--idle-timeout', '1s'] });
  await (await sendAsAgent(lab, 'hello')).answered(/^HTTP\/1.1 200 /);
  const poll = await sendAsAgent(lab, 'poll');
  const stalled = await connect(lab, head('POST', '/runs', lab.token('operator'), { 'Content-Length': 9 }));
  const trickling = await connect(lab, 'GET /');
  await until(() => trickling.write('a') !== null && trickling.isClosed && stalled.isClosed);
  assert.deepEqual([poll.isClosed, poll.received], [false, '']);
});

test('clients that leave in mid-request leave nothing behind', async (t) => {
  const lab = await startLab(t);
  const token = lab.token('operator');
  const heads = [
    head('GET', '/events', token),
    head('GET', '/openapi.json', token),
    head('GET', '/backup', token),
    `${head('PUT', '/suites/cut', token, { 'Content-Length': 1000 })}title: cut`,
  ];
  for (const text of [...heads, ...heads]) (await connect(lab, text)).end().destroySoon();
  await until(async () => (await metric(lab, 'ssdlab_http_event_streams')) === 0);
  await until(async () => (await metric(lab, 'ssdlab_http_requests_in_progress')) === 0);
  assertProblem(await lab.api.request('GET', '/suites/cut'), 404, /suite/);
});
