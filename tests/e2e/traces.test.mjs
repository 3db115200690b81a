// The trace library, and replays from it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { gzipSync } from 'node:zlib';

import { GiB, KiB, MiB, needsRoot, startLab } from './support/index.mjs';
import { assertProblem } from './support/wire.mjs';

const method = { fills: 0, pause: '0s' };
const iolog = (...lines) => ['fio version 2 iolog', ...lines.map((line) => `disk ${line}`), ''].join('\n');
const codes = (result) => result.flags.map((flag) => flag.code).filter((code) => code.startsWith('trace'));

test('the library keeps good traces, and nothing of a bad one', async (t) => {
  const lab = await startLab(t);
  const text = iolog('read 4096 8192', 'write 0 512');
  const saved = await lab.api.put('/traces/own?description=A%20build', text);
  assert.deepEqual([saved.requests, saved.read_bytes, saved.description, saved.built_in], [2, 8192, 'A build', false]);
  assert.equal((await lab.api.put('/traces/packed', gzipSync(text))).hash, saved.hash);

  const refusal = await lab.api.request('PUT', '/traces/own', iolog('read 0 512', 'read zero 512'));
  assertProblem(refusal, 422, /line 3: the offset "zero"/);
  assert.equal(refusal.json.line, 3);
  assertProblem(await lab.api.request('PUT', '/traces/new', ''), 422, /empty/);
  assertProblem(await lab.api.request('PUT', '/traces/game-start', text), 409, /built in/);
  assertProblem(await lab.api.request('DELETE', '/traces/game-start'), 409, /built in/);

  await lab.restartDaemon();
  assert.deepEqual(await lab.api.get('/traces/own'), saved);
  assert.equal((await lab.api.list('/traces')).length, 9);
  const fetched = () => lab.as('agent').request('GET', `/agent/traces/${saved.hash}`);
  await lab.api.delete('/traces/own');
  assert.equal((await fetched()).bytes.length, saved.stored_bytes);
  await lab.api.delete('/traces/packed');
  assertProblem(await fetched(), 404, /no trace/);
  assertProblem(await lab.api.request('GET', '/traces/own'), 404, /no such trace/);
});

test('traces are aligned and fitted to a drive, and a set gets its geometric mean', needsRoot, async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ drives: [lab.loopDevice('disk', 32 * MiB, { sectorBytes: 4096 }).path] });
  await lab.api.put('/traces/wide', iolog(`read ${GiB} 4096`, 'write 0 65536', 'sync 0 0', 'trim 0 8192'));
  await lab.api.put(
    '/traces/windows',
    '\ufeff"Operation","Path","Result","Detail"\r\n"ReadFile","C:\\a","SUCCESS","Offset: 4,000, Length: 100"\r\n',
  );
  const tests = [{ id: 'set', kind: 'replay', trace: ['wide', 'windows'], depth: 2 }];
  const [wide, windows, mean] = (await lab.runSuite({ method, tests }, agent.drives[0])).results;
  assert.deepEqual([wide.metrics.read_bytes, wide.metrics.write_bytes, codes(wide)], [4 * KiB, 64 * KiB, ['trace-fitted']]);
  assert.ok(!wide.flags.some((flag) => flag.code.startsWith('foreign')));
  assert.deepEqual([windows.metrics.read_bytes, codes(windows)], [8 * KiB, ['trace-aligned']]);
  const product = wide.metrics.bytes_per_s * windows.metrics.bytes_per_s;
  assert.ok(Math.abs(mean.metrics.bytes_per_s / Math.sqrt(product) - 1) < 1e-9);
});

test('a queued run keeps its trace, and a damaged copy on the bench is fetched again', async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ drives: [lab.scratchFile('disk', 16 * MiB)] });
  const { hash } = await lab.api.put('/traces/own', iolog('read 0 4096', 'wait 200000 0', 'read 8192 4096'));
  const suite = { method, tests: [{ id: 'own', kind: 'replay', trace: 'own', timing: 'recorded' }] };
  const [run] = await lab.submit(suite, agent.drives, { hold: true });
  await lab.api.put('/traces/own', iolog('write 0 4096'));
  fs.mkdirSync(path.join(agent.state, 'traces'));
  fs.writeFileSync(path.join(agent.state, 'traces', hash), 'damaged');

  await lab.api.post(`/runs/${run.id}/resume`);
  const [{ metrics, definition }] = (await lab.finished(run)).results;
  assert.deepEqual([metrics.read_bytes, metrics.write_bytes, definition.trace_hash], [8192, 0, hash]);
  assert.ok(metrics.elapsed_s >= 0.2 && metrics.busy_s < metrics.elapsed_s);
});

test('a simulated drive replays a shipped trace, and an unknown one is refused', async (t) => {
  const lab = await startLab(t);
  const agent = await lab.startAgent({ simulate: ['small-cache'] });
  const suite = (trace) => ({ tests: [{ id: 'app', kind: 'replay', trace }] });
  const [{ metrics }] = (await lab.runSuite(suite('app-gimp'), agent.drives[0])).results;
  const trace = await lab.api.get('/traces/app-gimp');
  assert.deepEqual([metrics.read_bytes, metrics.write_bytes], [trace.read_bytes, trace.write_bytes]);
  await assert.rejects(lab.submit(suite(['app-gimp', 'app-gmip']), agent.drives), /422.*no trace called app-gmip/);
});
