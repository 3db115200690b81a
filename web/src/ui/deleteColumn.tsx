import { change, named } from '../api/client';
import { DialogButton } from './forms';
import type { Column } from './Table';

/** A button for each row of a collection of named things, which asks before it deletes. */
export function deleteColumn<Row extends { name: string }>(
  collection: string,
  consequence: string,
  { verb = 'Delete', canDelete }: { verb?: string; canDelete?: (row: Row) => boolean } = {},
): Column<Row> {
  const cell = (row: Row) =>
    canDelete?.(row) !== false && (
      <DialogButton
        label={`${verb}…`}
        title={`${verb} ${row.name}?`}
        verb={verb}
        danger
        submit={() => change('DELETE', named(collection, row.name))}
      >
        <p>{consequence}</p>
      </DialogButton>
    );
  return { title: 'Actions', kind: 'actions', cell };
}
