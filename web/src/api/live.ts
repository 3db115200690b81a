// The lab as the event stream tells it. One stream serves the whole page.
import { Store, useSelection } from '../lib/store';
import { API, get } from './client';
import type { Bench, Drive, LabEvent } from './types';

const STALE_AFTER_MS = 6000;
const RETRY_MS = 2000;
const TREND_LENGTH = 60;

export interface Lab {
  revision: number;
  benches: Bench[];
  /** A drive that did not change stays the same object. */
  drives: Map<number, Drive>;
  /** The speeds last seen, by drive. */
  trends: Map<number, number[]>;
}

export const lab = new Store<Lab | null>(null);
/** When the last event came, if that was too long ago; else null. */
export const staleSince = new Store<Date | null>(null);

export const useLiveDrive = (id: number) => useSelection(lab, (state) => state?.drives.get(id));

function applyEvent(before: Lab | null, event: LabEvent): Lab {
  const drives = new Map(event.full ? [] : before?.drives);
  const trends = new Map(before?.trends);
  for (const drive of event.drives) {
    drives.set(drive.id, drive);
    const earlier = trends.get(drive.id)?.slice(1 - TREND_LENGTH) ?? [];
    trends.set(drive.id, drive.activity ? [...earlier, drive.activity.bytes_per_s ?? 0] : []);
  }
  return { revision: event.revision, benches: event.benches, drives, trends };
}

/** Follows the stream, through any outage, until the returned function is called. */
export function followLab(): () => void {
  let source: EventSource | undefined;
  let timer: number | undefined;
  let heardAt = new Date();

  const disconnect = () => {
    clearTimeout(timer);
    source?.close();
  };
  const reconnect = () => {
    disconnect();
    if (!staleSince.value) staleSince.set(heardAt);
    timer = setTimeout(connect, RETRY_MS);
    // A stream does not tell why it failed. If the token was revoked, this signs the page out.
    get('/me').catch(() => undefined);
  };
  // A dead connection can stay open for minutes, so silence counts as a failure too.
  const expectEvent = () => {
    clearTimeout(timer);
    timer = setTimeout(reconnect, STALE_AFTER_MS);
  };
  const connect = () => {
    disconnect();
    // Browsers allow six connections to a host, so tabs in the background must not each keep one.
    if (document.hidden) return;
    source = new EventSource(`${API}/events`);
    source.addEventListener('error', reconnect);
    source.addEventListener('lab', (message: MessageEvent<string>) => {
      heardAt = new Date();
      expectEvent();
      lab.set(applyEvent(lab.value, JSON.parse(message.data) as LabEvent));
      if (staleSince.value) staleSince.set(null);
    });
    expectEvent();
  };

  connect();
  document.addEventListener('visibilitychange', connect);
  return () => {
    document.removeEventListener('visibilitychange', connect);
    disconnect();
    lab.set(null);
    staleSince.set(null);
  };
}
