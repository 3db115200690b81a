// Requests to the REST API. The session is a cookie that scripts cannot read.
import { Store } from '../lib/store';
import type { Caller, Page } from './types';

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

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

async function readProblem(response: Response): Promise<ApiError> {
  const problem = (await response.json().catch(() => ({}))) as { detail?: string; line?: number };
  return new ApiError(problem.detail ?? `The daemon answered ${response.status}.`, response.status, problem.line);
}

async function fetchText(path: string, init: RequestInit): Promise<string> {
  const response = await fetch(path.startsWith(API) ? path : API + path, init).catch(() => {
    throw new ApiError('The daemon cannot be reached.', 0);
  });
  if (response.status === 401) identity.set(null);
  if (!response.ok) throw await readProblem(response);
  return response.text();
}

export async function get<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  return JSON.parse(await fetchText(path, { signal })) as Answer;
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

/** Text and files go as they are, anything else as JSON. Views are not told to load again. */
export async function ask<Answer>(method: string, path: string, body?: unknown, sending: Sending = {}) {
  const isRaw = typeof body === 'string' || body instanceof Blob;
  const text = await fetchText(path, {
    method,
    signal: sending.signal,
    body: isRaw ? body : JSON.stringify(body),
    // A page of another site cannot send this header, so it cannot borrow the cookie.
    headers: {
      'X-Ssdlab': '1',
      'Content-Type': isRaw ? 'application/octet-stream' : 'application/json',
      ...sending.headers,
    },
  });
  return (text ? JSON.parse(text) : null) as Answer;
}

export async function change<Answer>(method: string, path: string, body?: unknown, sending?: Sending) {
  const answer = await ask<Answer>(method, path, body, sending);
  changesMade.set(changesMade.value + 1);
  return answer;
}

/** The path of a thing that users name. */
export const named = (collection: string, name: string) => `${collection}/${encodeURIComponent(name)}`;
