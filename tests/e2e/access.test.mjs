import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import https from 'node:https';
import { test } from 'node:test';

import { Lab, startLab, until } from './support/index.mjs';
import { addScriptedBench, assertProblem, followEvents, metric, TINY_SUITE } from './support/wire.mjs';

const createToken = async (lab, request) => (await lab.api.post('/tokens', request)).token;

test('every route checks the token and the role before anything else', async (t) => {
  const lab = await startLab(t);
  const { paths } = await lab.as(null).get('/openapi.json');
  const strangers = { viewer: ['agent'], operator: ['viewer', 'agent'], agent: ['viewer', 'operator'] };
  const open = [];
  for (const [template, operations] of Object.entries(paths)) {
    for (const [verb, { 'x-role': role }] of Object.entries(operations)) {
      const method = verb.toUpperCase();
      const path = `${template.replace(/{\w+}/g, 'no-such')}?unknown=1`;
      const body = method === 'GET' ? undefined : '{not JSON';
      if (role === 'none') {
        open.push(`${method} ${template}`);
        continue;
      }
      assert.equal(role === 'agent', template.startsWith('/agent/'), template);
      assert.ok(method === 'GET' || role !== 'viewer', `a viewer may ${method} ${template}`);
      assertProblem(await lab.as(null).request(method, path, body), 401, /token is required/);
      assertProblem(await lab.as('made-up').request(method, path, body), 401, /not known/);
      for (const who of strangers[role]) assertProblem(await lab.as(who).request(method, path, body), 403, /role/);
    }
  }
  assert.deepEqual(open, ['POST /session', 'DELETE /session', 'GET /openapi.json']);
  for (const path of ['/tokens', '/audit', '/backup'])
    assertProblem(await lab.as('viewer').request('GET', path), 403, /role/);
  assert.match((await lab.as(null).request('GET', '/no-such')).headers.get('www-authenticate'), /^Bearer/);
  assert.equal((await fetch(`${lab.url}/metrics`)).status, 401);
});

test('named tokens are stored hashed, outlive a restart, and stay revoked', async (t) => {
  const lab = await startLab(t);
  const secret = await createToken(lab, { name: 'night-shift', role: 'operator' });
  assert.equal((await lab.as(secret).get('/me')).name, 'night-shift');
  assertProblem(await lab.api.request('POST', '/tokens', { name: 'night-shift', role: 'viewer' }), 409, /already/);
  assertProblem(await lab.api.request('POST', '/tokens', { name: 'b', role: 'none' }), 422, /role must be/);
  assertProblem(await lab.api.request('POST', '/tokens', { name: 'a/b', role: 'viewer' }), 422, /name/);
  assertProblem(await lab.api.request('POST', '/tokens', { name: 'b', role: 'viewer', bench: 'x' }), 422, /agent/);
  assert.doesNotMatch(JSON.stringify(await lab.api.list('/tokens')), /ssdlab_|hash/);

  await lab.as(secret).delete('/tokens/operator');
  assertProblem(await lab.as(secret).request('DELETE', '/tokens/night-shift'), 409, /last operator/);
  assertProblem(await lab.as(secret).request('DELETE', '/tokens/operator'), 404, /no token/);
  await lab.restartDaemon();
  assertProblem(await lab.api.request('GET', '/me'), 401, /revoked/);
  assert.equal((await lab.as(secret).get('/me')).role, 'operator');

  for (const name of fs.readdirSync(lab.data)) {
    const file = lab.path('data', name);
    if (name.endsWith('.token')) assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    else if (fs.statSync(file).isFile()) assert.ok(!fs.readFileSync(file).includes('ssdlab_'), `a secret in ${name}`);
  }

  // The way back in for a lab that has lost its operator tokens.
  fs.rmSync(lab.tokenFile('operator'));
  await lab.restartDaemon();
  assert.equal((await lab.api.get('/me')).role, 'operator');
});

test('a bound token speaks only for its bench, and revoking ends streams and waiting polls', async (t) => {
  const lab = await startLab(t);
  const api = lab.as(await createToken(lab, { name: 'left', role: 'agent', bench: 'left' }));
  const own = await addScriptedBench({ as: () => api }, 'left');
  const other = { bench: 'right', instance: 'folder', drives: [] };
  for (const route of ['hello', 'poll', 'report']) assertProblem(await own.send(route, other), 403, /left/);

  const poll = own.send('poll');
  await until(async () => (await metric(lab, 'ssdlab_http_requests_in_progress')) === 1);
  await lab.api.delete('/tokens/left');
  await lab.submit(TINY_SUITE, await lab.api.list('/drives'));
  assertProblem(await poll, 401, /revoked/);

  const kept = await followEvents(lab);
  const revoked = await followEvents(lab, await createToken(lab, { name: 'guest', role: 'viewer' }));
  await lab.api.delete('/tokens/guest');
  await revoked.ended;
  const seen = kept.events.length;
  await until(() => kept.events.length > seen);
});

test('the sign-in cookie cannot be used by another site', async (t) => {
  const lab = await startLab(t);
  const browser = lab.as(null);
  const signIn = (token) => browser.request('POST', '/session', { token });
  assertProblem(await signIn('made-up'), 401, /not known/);
  assertProblem(await signIn(lab.token('agent')), 403, /agent/);
  const asForm = JSON.stringify({ token: lab.token('operator') });
  assertProblem(await browser.request('POST', '/session', asForm, { 'Content-Type': 'text/plain' }), 415, /json/);

  const setCookie = (await signIn(` ${lab.token('operator')}\n`)).headers.get('set-cookie');
  assert.match(setCookie, /; HttpOnly; SameSite=Strict$/);
  const Cookie = setCookie.split(';')[0];
  assert.equal((await browser.call('GET', '/me', undefined, { Cookie })).role, 'operator');
  const order = { name: 'made', role: 'viewer' };
  assertProblem(await browser.request('POST', '/tokens', order, { Cookie }), 403, /X-Ssdlab/);
  await browser.post('/tokens', order, { Cookie, 'X-Ssdlab': '1' });
  const preflight = await browser.request('OPTIONS', '/tokens', undefined, { Origin: 'http://other.example' });
  assert.equal(preflight.headers.get('access-control-allow-origin'), null);
  assert.match((await browser.request('DELETE', '/session')).headers.get('set-cookie'), /=; .*Max-Age=0/);
});

test('the audit log has each change once, and nothing that changed nothing', async (t) => {
  const lab = await startLab(t);
  await addScriptedBench(lab);
  const secret = await createToken(lab, { name: 'night-shift', role: 'operator' });
  const nightShift = lab.as(secret);
  await nightShift.put('/suites/tiny?dry_run=true', TINY_SUITE);
  assertProblem(await nightShift.request('PUT', '/suites/tiny?dry_run', TINY_SUITE), 422, /dry_run/);
  await nightShift.put('/suites/tiny', TINY_SUITE);
  const order = { suite: 'tiny', drives: [1], nonstandard: true, hold: true };
  await nightShift.post('/runs', { ...order, dry_run: true });
  const first = await nightShift.post('/runs', order, { 'Idempotency-Key': 'k' });
  const again = await nightShift.post('/runs', order, { 'Idempotency-Key': 'k' });
  assert.deepEqual([first.items[0].id, again.items[0].id], [1, 1]);
  assertProblem(await nightShift.request('POST', '/runs/2/cancel'), 404, /run/);
  await nightShift.post('/runs/1/cancel');
  await nightShift.delete('/runs/1');

  const entries = await lab.api.list('/audit?limit=2&actor=night-shift');
  assert.deepEqual(
    entries.map(({ action, subject }) => `${action} ${subject}`),
    ['run.delete /runs/1', 'run.cancel /runs/1', 'run.queue /runs', 'suite.save /suites/tiny'],
  );
  assert.deepEqual(entries[2].detail, { ...order, runs: [1] });
  assert.equal(entries[0].detail.label, 'Scripted drive');
  assert.equal((await lab.api.list('/audit?subject=/runs/1')).length, 3, 'with the order that made it');
  const [created] = await lab.api.list('/audit?action=token.create');
  assert.deepEqual([created.actor, created.detail], ['operator', { name: 'night-shift', role: 'operator' }]);
  assert.ok(!lab.daemon.stderr.includes(secret));
});

function makeCertificate(lab, name) {
  const [certificate, key] = [lab.path(`${name}.pem`), lab.path(`${name}.key`)];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lab'.split(' ');
  const names = ['-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', [...request, ...names, '-out', certificate, '-keyout', key], { stdio: 'pipe' });
  return { certificate, key };
}

test('with TLS, clients verify the daemon', async (t) => {
  const lab = new Lab(t);
  const [own, other] = [makeCertificate(lab, 'own'), makeCertificate(lab, 'other')];
  const serve = ['serve', '--data', lab.data, '--listen', '127.0.0.1:0', '--tls-certificate', own.certificate];
  assert.match((await lab.run('ssdlab', serve)).stderr, /go together/);
  assert.match((await lab.run('ssdlab', [...serve, '--tls-key', other.key])).stderr, /certificate and key/);

  const daemon = lab.spawn('ssdlab', [...serve, '--tls-key', own.key]);
  [, lab.url] = await daemon.printed(/listening on (https:\S+)/);
  const signIn = (options) =>
    new Promise((resolve, reject) => {
      const request = https.request(`${lab.url}/api/v1/session`, {
        method: 'POST',
        headers: { 'X-Ssdlab': 1 },
        ...options,
      });
      request.on('response', (response) => resolve(response.resume())).on('error', reject);
      request.end(JSON.stringify({ token: lab.token('viewer') }));
    });
  assert.match((await signIn({ ca: fs.readFileSync(own.certificate) })).headers['set-cookie'][0], /; Secure$/);

  const list = (certificate) => lab.cli(['drives', '--ca-file', certificate]);
  assert.match((await list(other.certificate)).stderr, /certificate/);
  const start = (bench, certificate) =>
    lab.startAgent({
      bench,
      drives: [lab.scratchFile(bench, 2 ** 26)],
      flags: ['--ca-file', certificate],
      wait: false,
    });
  await (await start('doubting', other.certificate)).printed(/certificate/);
  await start('trusting', own.certificate);
  await until(async () => /trusting/.test((await list(own.certificate)).stdout));
  assert.doesNotMatch((await list(own.certificate)).stdout, /doubting/);
});
