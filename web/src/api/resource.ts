// Hooks that load something from the API and keep it fresh.
import { useEffect, useRef, useState } from 'preact/hooks';
import { changesMade, get, getAll } from './client';
import { lab } from './live';

export interface Resource<Data> {
  data?: Data;
  /** With data, it is the last refresh that failed. */
  error?: Error;
  /** The data belongs to what was asked for before. */
  outdated: boolean;
  reload: () => void;
}

export interface Freshness {
  /** What loads it again, beside this page's own changes: any change in the store, or each event. */
  follow?: 'nothing' | 'changes' | 'events';
  /** The least time between two such loads. */
  everyMs?: number;
  /** Shows the previous answer while another question is on its way. */
  keepPrevious?: boolean;
}

type Load<Data> = (signal: AbortSignal) => Promise<Data>;

interface Loaded<Data> {
  key: string;
  data?: Data;
  error?: Error;
}

/** Runs the work when asked, one at a time. Requests made meanwhile become one more turn. */
function inTurns(work: () => Promise<void>) {
  let isWorking = false;
  let isWanted = false;
  const drain = async () => {
    isWorking = true;
    while (isWanted) {
      isWanted = false;
      await work();
    }
    isWorking = false;
  };
  return () => {
    isWanted = true;
    if (!isWorking) void drain();
  };
}

/** Loads anew whenever the key changes; a null key loads nothing. */
export function useLoaded<Data>(key: string | null, load: Load<Data>, freshness: Freshness = {}): Resource<Data> {
  const [loaded, setLoaded] = useState<Loaded<Data>>();
  const latest = useRef({ load, freshness });
  latest.current = { load, freshness };
  const reload = useRef(() => {});

  useEffect(() => {
    if (key === null) return;
    const aborter = new AbortController();
    let shown: { data?: Data; text?: string } = {};
    let asked = { at: 0, revision: lab.value?.revision };
    reload.current = inTurns(async () => {
      asked = { at: performance.now(), revision: lab.value?.revision };
      try {
        const data = await latest.current.load(aborter.signal);
        const text = JSON.stringify(data);
        // An unchanged answer stays the same object, so that charts keep their zoom.
        if (text !== shown.text) shown = { data, text };
        if (!aborter.signal.aborted) setLoaded({ key, data: shown.data });
      } catch (error) {
        if (!aborter.signal.aborted) setLoaded({ key, data: shown.data, error: error as Error });
      }
    });
    const onEvent = () => {
      const { follow = 'changes', everyMs = 500 } = latest.current.freshness;
      const isDue = follow === 'events' || (follow === 'changes' && lab.value?.revision !== asked.revision);
      if (lab.value && isDue && performance.now() - asked.at >= everyMs) reload.current();
    };
    reload.current();
    const stops = [lab.subscribe(onEvent), changesMade.subscribe(reload.current), () => aborter.abort()];
    return () => stops.forEach((stop) => stop());
  }, [key]);

  const isCurrent = loaded?.key === key;
  return {
    data: isCurrent || (freshness.keepPrevious && key !== null) ? loaded?.data : undefined,
    error: isCurrent ? loaded.error : undefined,
    outdated: !isCurrent,
    reload: () => reload.current(),
  };
}

export const useResource = <Data>(path: string | null, freshness?: Freshness) =>
  useLoaded(path, (signal) => get<Data>(path ?? '', signal), freshness);

export const useList = <Item>(path: string | null, freshness?: Freshness) =>
  useLoaded(path, (signal) => getAll<Item>(path ?? '', signal), freshness);

/** The value once it has stopped changing, for what is loaded as people type. */
export function useSettled<Value>(value: Value, delayMs = 250): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}
