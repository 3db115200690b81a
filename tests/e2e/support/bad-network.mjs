// A relay between an agent and the daemon that cuts, loses and doubles requests, and notes every
// record that passes.
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';

// Numbers from 0 up to 1, the same for the same seed.
export function seededRandom(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

export class BadNetwork {
  faultShare = 0;
  faults = 0;
  records = new Map();
  #server = http.createServer((request, response) => this.#relay(request, response).catch(() => response.destroy()));

  constructor(lab, random) {
    Object.assign(this, { lab, random });
  }

  async open() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    this.lab.onClose(() => {
      this.#server.close();
      this.#server.closeAllConnections();
    });
    return this;
  }

  cut() {
    this.#server.closeAllConnections();
  }

  async #relay(request, response) {
    const body = JSON.parse(await buffer(request));
    for (const record of body.records ?? []) this.records.set(`${record.job}/${record.seq}`, record);
    const fault = this.random() < this.faultShare && ['request', 'answer', 'double'][this.faults++ % 3];
    const forward = () => this.lab.as('agent').request('POST', request.url, body);
    if (fault === 'request') return response.destroy();
    if (fault === 'double' && body.records) await forward();
    const answer = await forward();
    if (fault === 'answer') return response.destroy();
    response.writeHead(answer.status, { 'Content-Type': 'application/json' }).end(answer.bytes);
  }
}
