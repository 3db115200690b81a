// What fetch cannot do: raw connections and event streams. With a few short cuts for tests of the server.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';

import { describedDrive, ScriptedAgent } from './scripted-agent.mjs';
import { until } from './wait.mjs';

// Gives the socket, with `received` (all text so far), `isClosed` and `answered(pattern)`.
export async function connect(lab, text = '') {
  const socket = net.connect(lab.port, '127.0.0.1');
  Object.assign(socket, { received: '', isClosed: false });
  socket.on('data', (data) => (socket.received += data)).on('close', () => (socket.isClosed = true));
  // The daemon may reset a connection that it refuses.
  socket.on('error', () => {});
  socket.answered = (pattern) => until(() => pattern.exec(socket.received), `${pattern} on the connection`);
  lab.onClose(() => socket.destroy());
  await once(socket, 'connect');
  socket.write(text);
  return socket;
}

export function head(method, path, token, headers = {}) {
  const all = { Host: 'lab', ...(token && { Authorization: `Bearer ${token}` }), ...headers };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${method} /api/v1${path} HTTP/1.1\r\n${lines.join('')}\r\n`;
}

// Gives {events, ended}: the list grows, and the promise is kept when the daemon ends the stream.
export async function followEvents(lab, token = lab.token('viewer')) {
  const response = await fetch(`${lab.url}/api/v1/events`, { headers: { Authorization: `Bearer ${token}` } });
  assert.equal(response.headers.get('content-type'), 'text/event-stream');
  const events = [];
  const read = async () => {
    let rest = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const frames = (rest + text).split('\n\n');
      rest = frames.pop();
      events.push(...frames.map((frame) => JSON.parse(/^event: lab\ndata: (.*)$/.exec(frame)[1])));
    }
  };
  return { events, ended: read() };
}

export function assertProblem(answer, status, detail) {
  assert.equal(answer.status, status, answer.text);
  assert.equal(answer.headers.get('content-type'), 'application/problem+json');
  assert.equal(answer.json.status, status);
  assert.match(answer.json.detail, detail);
}

// The value of one series at /metrics.
export async function metric(lab, series) {
  const lines = (await lab.api.get('/metrics')).split('\n');
  return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length));
}

export const TINY_SUITE = {
  method: { fills: 0, trim: false, pause: '0s', region: '16MiB', duration: '1s', sample_interval: '100ms' },
  tests: [{ id: 'read', kind: 'io', pattern: 'random', read_percent: 100, block: '4KiB', depth: 1 }],
};

// A ScriptedAgent that has said hello with this many drives.
export async function addScriptedBench(lab, bench = 'scripted', driveCount = 1) {
  const drives = Array.from({ length: driveCount }, (_, index) =>
    describedDrive(`${bench}-${index}`, { model: 'Scripted drive' }),
  );
  const agent = new ScriptedAgent(lab, { bench, drives });
  assert.equal((await agent.hello()).status, 200);
  return agent;
}

export async function failNextJob(agent, error) {
  const { job } = await agent.nextJob();
  await agent.report([{ job, seq: 1, type: 'job-end', outcome: 'failed', error }]);
}
