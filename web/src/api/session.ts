// Signing in and out.
import { navigate } from '../lib/router';
import { useStore } from '../lib/store';
import { ApiError, ask, get, identity } from './client';
import type { Caller } from './types';

export async function signIn(token: string) {
  await ask('POST', '/session', { token });
  identity.set(await get<Caller>('/me'));
}

export async function signOut() {
  await ask('DELETE', '/session');
  identity.set(null);
}

/** Signs in with the token of a sign-in link, which must not stay in the address bar or the history. */
export async function followSignInLink(): Promise<boolean> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  navigate(location.pathname + location.search, { replace: true });
  await signIn(token);
  return true;
}

export async function resumeSession() {
  if (await followSignInLink()) return;
  try {
    identity.set(await get<Caller>('/me'));
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
  }
}

export const useIsOperator = () => useStore(identity)?.role === 'operator';
