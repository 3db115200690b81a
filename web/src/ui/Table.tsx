import type { ComponentChildren } from 'preact';
import { plural } from '../lib/format';
import { useVisitState } from '../lib/router';
import { useIsPrinting } from '../lib/visibility';
import { directionOf, SortButton, sortedBy, useOrder, type Order, type SortValue } from './sorting';

const ROWS_AT_ONCE = 100;

export interface Column<Row> {
  title: string;
  cell: (row: Row, index: number) => ComponentChildren;
  /** Lets people sort by this column. */
  sort?: (row: Row) => SortValue;
  /** "optional" gives way on a narrow screen; "actions" has no visible title; "titled" keeps it when it stacks. */
  kind?: 'number' | 'actions' | 'check' | 'unbroken' | 'titled' | 'optional' | 'optional number';
}

/** Numbers or times: sorted by their values, and shown in a format. */
export const figureColumn = <Row, Value extends SortValue>(
  title: string,
  valueOf: (row: Row) => Value,
  format: (value: Value) => ComponentChildren,
  kind: 'number' | 'optional number' = 'number',
): Column<Row> => ({ title, kind, sort: valueOf, cell: (row) => format(valueOf(row)) });

interface Props<Row> {
  columns: (Column<Row> | false)[];
  rows: Row[];
  keyOf?: (row: Row) => string | number;
  empty?: ComponentChildren;
  /** For rows that come a page at a time already. */
  whole?: boolean;
  /** On a narrow screen a row's cells wrap under each other, and only numbers and "titled" keep their titles. */
  stacks?: boolean;
}

function Heading<Row>({ column: { title, kind, sort }, order }: { column: Column<Row>; order: Order | null }) {
  const text = kind === 'actions' || kind === 'check' ? <span class="unseen">{title}</span> : title;
  return (
    <th scope="col" class={kind} aria-sort={directionOf(order, title)}>
      {sort ? (
        <SortButton name={title} order={order} first={kind?.includes('number') ? 'descending' : 'ascending'}>
          {text}
        </SortButton>
      ) : (
        text
      )}
    </th>
  );
}

export function Table<Row>({ columns, rows, keyOf, empty, whole, stacks }: Props<Row>) {
  const shown = columns.filter((column) => column !== false);
  const [wanted, setLimit] = useVisitState(`rows of ${shown.map(({ title }) => title).join()}`, ROWS_AT_ONCE);
  const limit = useIsPrinting() || whole ? Infinity : wanted;
  const order = useOrder(shown.filter(({ sort }) => sort).map(({ title }) => title));
  const sort = shown.find(({ title }) => title === order?.name)?.sort;
  const ordered = order && sort ? sortedBy(rows, sort, order.direction) : rows;
  if (rows.length === 0 && empty) return <>{empty}</>;
  return (
    <div class="table-frame">
      <table class={stacks ? 'stacks' : undefined}>
        <thead>
          <tr>
            {shown.map((column, index) => (
              <Heading key={index} column={column} order={order} />
            ))}
          </tr>
        </thead>
        <tbody>
          {ordered.slice(0, limit).map((row, rowIndex) => (
            <tr key={keyOf?.(row) ?? rowIndex}>
              {shown.map(({ cell, kind, title }, index) => (
                <td key={index} class={kind} data-title={title}>
                  {cell(row, rowIndex)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <button class="more" onClick={() => setLimit(limit + ROWS_AT_ONCE)}>
          Show more ({plural(rows.length - limit, 'row')} left)
        </button>
      )}
    </div>
  );
}

/** A cell with a quieter second line. */
export function TwoLines({ children, below }: { children: ComponentChildren; below: ComponentChildren }) {
  return (
    <>
      <div class="row tight">{children}</div>
      {below && <div class="muted small">{below}</div>}
    </>
  );
}
