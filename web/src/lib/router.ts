// The address bar as state: every view, filter and selection has a URL.
import { useReducer } from 'preact/hooks';
import { Store, useStore } from './store';

export type Query = Record<string, string | number | boolean | null | undefined>;

export const address = new Store(new URL(location.href));

/** Leaves out what is empty, and keeps commas readable. */
export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).filter(([, value]) => value != null && value !== '' && value !== false);
  const text = new URLSearchParams(pairs.map(([key, value]) => [key, String(value)])).toString();
  return text ? `${path}?${text.replaceAll('%2C', ',')}` : path;
}

/** What belongs to one entry of the browser's history, beside its address. */
const visit = () => (history.state ?? {}) as Record<string, number | undefined>;
const noteInVisit = (key: string, value: number) => history.replaceState({ ...visit(), [key]: value }, '');

/** A count that the Back button brings back. */
export function useVisitState(key: string, initial: number): [number, (value: number) => void] {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const set = (value: number) => {
    noteInVisit(key, value);
    redraw();
  };
  return [visit()[key] ?? initial, set];
}

/** A page is short until its lists have come, so the browser alone cannot return to the place in it. */
const placeKeeper = new ResizeObserver(() => scrollTo(0, visit().scroll ?? scrollY));

function keepPlaceUntilTouched() {
  placeKeeper.observe(document.body);
  for (const type of ['wheel', 'pointerdown', 'keydown'])
    addEventListener(type, () => placeKeeper.disconnect(), { once: true, passive: true });
}

export function navigate(to: string, { replace = false } = {}) {
  const leavesPage = new URL(to, location.href).pathname !== location.pathname;
  if (replace) {
    history.replaceState(leavesPage ? null : visit(), '', to);
  } else {
    noteInVisit('scroll', scrollY);
    history.pushState(null, '', to);
  }
  address.set(new URL(location.href));
  if (leavesPage) scrollTo(0, 0);
}

export function changeQuery(changes: Query) {
  const query = { ...Object.fromEntries(address.value.searchParams), ...changes };
  navigate(withQuery(location.pathname, query) + location.hash, { replace: true });
}

export function useQuery(): (key: string) => string {
  const { searchParams } = useStore(address);
  return (key) => searchParams.get(key) ?? '';
}

export const parseList = (text: string) => [...new Set(text.split(',').filter(Boolean))];
export const parseIds = (text: string) => parseList(text).map(Number).filter(Number.isSafeInteger);

function followLink(event: MouseEvent) {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  const isPlainClick = event.button === 0 && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  const to = link?.getAttribute('href');
  if (!isPlainClick || event.defaultPrevented || !to?.startsWith('/') || to.startsWith('/api/')) return;
  event.preventDefault();
  navigate(to);
}

export function startRouter() {
  addEventListener('popstate', () => {
    address.set(new URL(location.href));
    keepPlaceUntilTouched();
  });
  addEventListener('click', followLink);
}
