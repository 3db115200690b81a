import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Store, useStore } from './store';

const printing = new Store(false);
addEventListener('beforeprint', () => printing.set(true));
addEventListener('afterprint', () => printing.set(false));

/** Paper does not scroll, so all that waits to be seen is then drawn. */
export const useIsPrinting = () => useStore(printing);

const listeners = new WeakMap<Element, (isNear: boolean) => void>();
const observer = new IntersectionObserver(
  (entries) => entries.forEach((entry) => listeners.get(entry.target)?.(entry.isIntersecting)),
  { rootMargin: '500px' },
);

/** Whether the element is on the screen or about to be. With `once`, whether it ever was. */
export function useIsNearScreen<Target extends Element>({ once = false } = {}): [RefObject<Target>, boolean] {
  const target = useRef<Target>(null);
  const [isNear, setNear] = useState(false);
  const isPrinting = useIsPrinting();
  useLayoutEffect(() => {
    const element = target.current;
    if (!element) return;
    listeners.set(element, (isNearNow) => setNear((wasNear) => isNearNow || (once && wasNear)));
    observer.observe(element);
    return () => observer.unobserve(element);
  }, [once]);
  return [target, isNear || isPrinting];
}
