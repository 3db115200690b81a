import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { get } from '../api/client';
import { useLoaded } from '../api/resource';
import type { Page } from '../api/types';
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
  const [wanted, setWanted] = useState({ path, count: 1 });
  const count = wanted.path === path ? wanted.count : 1;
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
            <button class="more" onClick={() => setWanted({ path, count: count + 1 })}>
              Show older
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
