export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export const sum = <Item>(items: Item[], valueOf: (item: Item) => number) =>
  items.reduce((total, item) => total + valueOf(item), 0);

export const toggled = <Item>(items: Item[], item: Item) =>
  items.includes(item) ? items.filter((other) => other !== item) : [...items, item];

const collator = new Intl.Collator('en', { numeric: true });
export const naturalOrder = (a: string, b: string) => collator.compare(a, b);

/** Whether each word of the search is somewhere in the texts. */
export function matchesSearch(search: string, texts: unknown[]): boolean {
  if (!search) return true;
  const text = texts.flat().join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(' ');
