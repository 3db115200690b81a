import type { ComponentChildren } from 'preact';
import { get } from '../api/client';
import { useLoaded } from '../api/resource';
import type { Page } from '../api/types';
import { useQuery, useVisitState } from '../lib/router';
import { Loaded } from './states';

async function getPages<Item>(path: string, count: number, signal: AbortSignal): Promise<Page<Item>> {
  const pages: Page<Item> = { items: [], next: path };
  for (let index = 0; index < count && pages.next; index++) {
    const page = await get<Page<Item>>(pages.next, signal);
    pages.items.push(...page.items);
    pages.next = page.next;
  }
  return pages;
}

/** A list that may be years long: its newest page, and older ones on request. */
export function PagedList<Item>({ path, children }: { path: string; children: (items: Item[]) => ComponentChildren }) {
  const [count, setCount] = useVisitState(`pages of ${path}`, 1);
  const isSorted = useQuery()('sort') !== '';
  const pages = useLoaded(`${count} ${path}`, (signal) => getPages<Item>(path, count, signal), {
    keepPrevious: true,
    everyMs: 1000 * count,
  });
  return (
    <Loaded resource={pages}>
      {({ items, next }) => (
        <>
          {children(items)}
          {next && (
            <button class="more" onClick={() => setCount(count + 1)}>
              Show older{isSorted && ', which are not yet in this order'}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
