// The order of a table's rows. It is in the URL as `sort`: a column's name, after a minus if it falls.
import type { ComponentChildren } from 'preact';
import { naturalOrder } from '../lib/collections';
import { address, changeQuery } from '../lib/router';
import { useSelection } from '../lib/store';
import { Icon } from './Icon';

export type SortValue = string | number | null | undefined;
export type Direction = 'ascending' | 'descending';

export interface Order {
  name: string;
  direction: Direction;
}

/** Null unless the URL names one of these. */
export function useOrder(names: string[]): Order | null {
  const text = useSelection(address, (url) => url.searchParams.get('sort') ?? '');
  const name = text.replace(/^-/, '');
  return names.includes(name) ? { name, direction: name === text ? 'ascending' : 'descending' } : null;
}

/** Rows without a value come last in either direction. */
export function sortedBy<Row>(rows: Row[], valueOf: (row: Row) => SortValue, direction: Direction): Row[] {
  const sign = direction === 'ascending' ? 1 : -1;
  const compare = (a: SortValue, b: SortValue) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return sign * (typeof a === 'number' && typeof b === 'number' ? a - b : naturalOrder(String(a), String(b)));
  };
  return [...rows].sort((a, b) => compare(valueOf(a), valueOf(b)));
}

export const directionOf = (order: Order | null, name: string) => (order?.name === name ? order.direction : undefined);

interface Props {
  name: string;
  order: Order | null;
  first?: Direction;
  children: ComponentChildren;
}

/** Sorts one way, then the other, then as the rows came. */
export function SortButton({ name, order, first = 'ascending', children }: Props) {
  const now = directionOf(order, name);
  const texts = first === 'ascending' ? [name, `-${name}`] : [`-${name}`, name];
  const next = now === undefined ? texts[0] : now === first ? texts[1] : null;
  return (
    <button type="button" class="sort" onClick={() => changeQuery({ sort: next })}>
      <span>{children}</span>
      <Icon name={(now ?? first) === 'ascending' ? 'up' : 'down'} />
    </button>
  );
}
