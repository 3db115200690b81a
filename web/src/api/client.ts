// Requests to the REST API. The session is a cookie that scripts cannot read.
import { Store } from '../lib/store';
import type { Caller, Page, Problem } from './types';

export const API = '/api/v1';

/** Who is signed in. Any 401 clears it, which brings the sign-in form back. */
export const identity = new Store<Caller | null>(null);
/** Counts this page's own changes, so that views show them without waiting for the next event. */
export const changesMade = new Store(0);

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly line?: number,
  ) {
    super(message);
  }
}

/** The user has called something off, which needs no message. */
export class Abandoned extends Error {}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

function problemOf(status: number, text: string): ApiError {
  if (status === 401) identity.set(null);
  try {
    const { detail, line } = JSON.parse(text) as Problem;
    return new ApiError(detail, status, line);
  } catch {
    return new ApiError(`The daemon answered ${status}.`, status);
  }
}

const unreachable = () => new ApiError('The daemon cannot be reached.', 0);

async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(path.startsWith(API) ? path : API + path, init).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw problemOf(response.status, await response.text());
  return response;
}

export async function get<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  return (await (await request(path, { signal })).json()) as Answer;
}

/** With the tag that a change sends as If-Match. */
export async function getTagged<Thing>(path: string): Promise<{ thing: Thing; tag: string }> {
  const response = await request(path, {});
  return { thing: (await response.json()) as Thing, tag: response.headers.get('ETag') ?? '' };
}

/** Every page of a list. */
export async function getAll<Item>(path: string, signal?: AbortSignal): Promise<Item[]> {
  const items: Item[] = [];
  for (let next: string | null = path; next;) {
    const page: Page<Item> = await get(next, signal);
    items.push(...page.items);
    next = page.next;
  }
  return items;
}

interface Sending {
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

/**
 * A page of another site cannot send the first, so it cannot borrow the cookie. With the second, the daemon refuses
 * the change if another tab has signed in as somebody else.
 */
const changeHeaders = (): Record<string, string> => ({
  'X-Ssdlab': '1',
  ...(identity.value && { 'X-Ssdlab-Caller': identity.value.name }),
});

/** Text and files go as they are, anything else as JSON. Views are not told to load again. */
export async function ask<Answer>(method: string, path: string, body?: unknown, sending: Sending = {}) {
  const isRaw = typeof body === 'string' || body instanceof Blob;
  const response = await request(path, {
    method,
    signal: sending.signal,
    body: isRaw ? body : JSON.stringify(body),
    headers: {
      ...changeHeaders(),
      'Content-Type': isRaw ? 'application/octet-stream' : 'application/json',
      ...sending.headers,
    },
  });
  const text = await response.text();
  return (text ? JSON.parse(text) : null) as Answer;
}

/** Sends a file and tells the share that has gone, which fetch cannot. */
export function upload(method: string, path: string, file: Blob, sending: Sending, tell: (share: number) => void) {
  return new Promise<void>((resolve, reject) => {
    const sent = new XMLHttpRequest();
    sent.open(method, API + path);
    for (const header of Object.entries({ ...changeHeaders(), ...sending.headers })) sent.setRequestHeader(...header);
    sent.upload.onprogress = ({ loaded, total }) => tell(loaded / total);
    sent.onabort = () => reject(new Abandoned());
    sent.onerror = () => reject(unreachable());
    sent.onload = () => (sent.status < 300 ? resolve() : reject(problemOf(sent.status, sent.responseText)));
    sent.onloadend = () => changesMade.set(changesMade.value + 1);
    sending.signal?.addEventListener('abort', () => sent.abort());
    if (sending.signal?.aborted) reject(new Abandoned());
    else sent.send(file);
  });
}

export async function change<Answer>(method: string, path: string, body?: unknown, sending?: Sending) {
  const answer = await ask<Answer>(method, path, body, sending);
  changesMade.set(changesMade.value + 1);
  return answer;
}

/** The path of a thing that users name. */
export const named = (collection: string, name: string) => `${collection}/${encodeURIComponent(name)}`;
