// A value that lives outside the component tree, and a hook that follows it.
import { useLayoutEffect, useReducer, useRef } from 'preact/hooks';

export class Store<Value> {
  private readonly listeners = new Set<() => void>();

  constructor(public value: Value) {}

  set(value: Value) {
    this.value = value;
    for (const listener of this.listeners) listener();
  }

  subscribe(listener: () => void) {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

/** Draws again only when the selected part changes. */
export function useSelection<Value, Part>(store: Store<Value>, select: (value: Value) => Part): Part {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const part = select(store.value);
  const latest = useRef({ select, part });
  latest.current = { select, part };
  useLayoutEffect(() => {
    const check = () => {
      if (latest.current.select(store.value) !== latest.current.part) redraw();
    };
    check();
    return store.subscribe(check);
  }, [store]);
  return part;
}

export const useStore = <Value>(store: Store<Value>) => useSelection(store, (value) => value);
