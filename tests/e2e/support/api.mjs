import assert from 'node:assert/strict';

const PREFIX = '/api/v1';

// The REST API with one token. Paths may leave out /api/v1. A body is sent as it is if it is text or
// bytes, else as JSON.
export class Api {
  constructor(url, token) {
    this.url = url;
    this.token = token;
  }

  // Gives {status, headers, bytes, text, json} whatever the status; json only for a JSON answer.
  async request(method, path, body, headers = {}) {
    const raw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(this.url + (path.startsWith(PREFIX) ? path : PREFIX + path), {
      method,
      body: raw ? body : JSON.stringify(body),
      headers: {
        ...(this.token && { Authorization: `Bearer ${this.token}` }),
        ...(!raw && { 'Content-Type': 'application/json' }),
        ...headers,
      },
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const isJson = text !== '' && /json/.test(response.headers.get('content-type'));
    return { status: response.status, headers: response.headers, bytes, text, json: isJson ? JSON.parse(text) : undefined };
  }

  // Fails the test unless the answer is 2xx. Gives its JSON, or else its text.
  async call(method, path, body, headers) {
    const answer = await this.request(method, path, body, headers);
    assert.ok(answer.status < 300, `${method} ${path} answered ${answer.status}: ${answer.text}`);
    return answer.json ?? answer.text;
  }

  get(path) {
    return this.call('GET', path);
  }

  post(path, body, headers) {
    return this.call('POST', path, body, headers);
  }

  put(path, body) {
    return this.call('PUT', path, body);
  }

  patch(path, body) {
    return this.call('PATCH', path, body);
  }

  delete(path) {
    return this.call('DELETE', path);
  }

  // The items of every page.
  async list(path) {
    const pages = [];
    for (let next = path; next; next = pages.at(-1).next) pages.push(await this.get(next));
    return pages.flatMap((page) => page.items);
  }
}
