import type { ComponentChildren } from 'preact';
import { change, named } from '../api/client';
import { ConfirmButton } from './confirm';
import type { Column } from './Table';

/** A button for each row of a collection of named things, which asks before it deletes. */
export function deleteColumn<Row extends { name: string }>(
  collection: string,
  consequence: string | ((row: Row) => ComponentChildren),
  { verb = 'Delete', canDelete }: { verb?: string; canDelete?: (row: Row) => boolean } = {},
): Column<Row> {
  const cell = (row: Row) =>
    canDelete?.(row) !== false && (
      <ConfirmButton
        label={`${verb}…`}
        title={`${verb} ${row.name}?`}
        verb={verb}
        danger
        act={() => change('DELETE', named(collection, row.name))}
      >
        {typeof consequence === 'string' ? <p>{consequence}</p> : consequence(row)}
      </ConfirmButton>
    );
  return { title: 'Actions', kind: 'actions', cell };
}
