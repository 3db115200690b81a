// Signing in and out. All tabs share the cookie, so each tells the others.
import { navigate } from '../lib/router';
import { useStore } from '../lib/store';
import { ApiError, ask, get, identity } from './client';
import type { Caller } from './types';

const tabs = new BroadcastChannel('ssdlab.session');

export async function signIn(token: string) {
  identity.set(await ask<Caller>('POST', '/session', { token }));
  tabs.postMessage('changed');
}

export async function signOut() {
  await ask('DELETE', '/session');
  identity.set(null);
  tabs.postMessage('changed');
}

/** Signs in with the token of a sign-in link, which must not stay in the address bar or the history. */
export async function followSignInLink(): Promise<boolean> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  navigate(location.pathname + location.search, { replace: true });
  await signIn(token);
  return true;
}

async function askWhoIsSignedIn() {
  try {
    identity.set(await get<Caller>('/me'));
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
  }
}

export async function resumeSession() {
  if (!(await followSignInLink())) await askWhoIsSignedIn();
}

/** Follows what other tabs do with the cookie, and tells when it has become somebody else's. */
export function followOtherTabs(tell: (caller: Caller) => void) {
  const check = async () => {
    const before = identity.value;
    // In an outage the page is marked as stale, and the daemon still refuses changes under the wrong name.
    await askWhoIsSignedIn().catch(() => undefined);
    if (before && identity.value && identity.value.name !== before.name) tell(identity.value);
  };
  tabs.addEventListener('message', () => void check());
}

export const useIsOperator = () => useStore(identity)?.role === 'operator';
