import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../lib/format';

const ROWS_AT_ONCE = 100;

export interface Column<Row> {
  title: string;
  cell: (row: Row, index: number) => ComponentChildren;
  /** "optional" gives way on a narrow screen; "actions" has no visible title. */
  kind?: 'number' | 'actions' | 'check' | 'unbroken' | 'optional' | 'optional number';
}

interface Props<Row> {
  columns: (Column<Row> | false)[];
  rows: Row[];
  keyOf?: (row: Row) => string | number;
  empty?: ComponentChildren;
  /** For rows that come a page at a time already. */
  whole?: boolean;
  /** On a narrow screen a row's cells wrap under each other, so they must make sense without titles. */
  stacks?: boolean;
}

export function Table<Row>({ columns, rows, keyOf, empty, whole, stacks }: Props<Row>) {
  const [limit, setLimit] = useState(whole ? Infinity : ROWS_AT_ONCE);
  const shown = columns.filter((column) => column !== false);
  if (rows.length === 0 && empty) return <>{empty}</>;
  return (
    <div class="table-frame">
      <table class={stacks ? 'stacks' : undefined}>
        <thead>
          <tr>
            {shown.map(({ title, kind }, index) => (
              <th key={index} scope="col" class={kind}>
                {kind === 'actions' || kind === 'check' ? <span class="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((row, rowIndex) => (
            <tr key={keyOf?.(row) ?? rowIndex}>
              {shown.map(({ cell, kind }, index) => (
                <td key={index} class={kind}>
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
