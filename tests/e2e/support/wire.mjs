// What fetch cannot do: raw connections, event streams, and an agent's messages written by hand.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';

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

// A bench whose messages the test sends itself. Its drives exist nowhere.
export class ScriptedBench {
  constructor(api, bench = 'scripted', driveCount = 1) {
    this.api = api;
    this.envelope = { protocol: 1, bench, session: 'first', clock_ns: 1 };
    this.drives = Array.from({ length: driveCount }, (_, index) => ({
      key: `${bench}-${index}`,
      path: `nowhere-${index}`,
      model: 'Scripted drive',
      serial: `S${index}`,
      firmware: '1',
      interface: 'file',
      state: 'ready',
      traits: { target: 'stand-in', capacity_bytes: 2 ** 30, sector_bytes: 512, can_discard: true },
    }));
  }

  send(route, message = {}) {
    return this.api.request('POST', `/agent/${route}`, { ...this.envelope, ...message });
  }

  helloMessage(more) {
    return { ...this.envelope, instance: 'only', version: '0', slots: 1, drives: this.drives, ...more };
  }

  hello(more) {
    return this.api.post('/agent/hello', this.helloMessage(more));
  }

  async failNextJob(error) {
    const [{ job }] = await until(async () => {
      const { start } = await this.api.post('/agent/poll', this.envelope);
      return start?.length > 0 && start;
    });
    const records = [{ job, seq: 1, type: 'job-end', outcome: 'failed', error }];
    await this.api.post('/agent/report', { ...this.envelope, records });
  }
}
