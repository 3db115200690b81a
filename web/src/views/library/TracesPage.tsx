import { change, getAll, named } from '../../api/client';
import { useList } from '../../api/resource';
import { useIsOperator } from '../../api/session';
import type { Trace } from '../../api/types';
import { formatDuration, formatNumber, formatSize } from '../../lib/format';
import { withQuery } from '../../lib/router';
import { Badge } from '../../ui/badges';
import { Field } from '../../ui/controls';
import { deleteColumn } from '../../ui/deleteColumn';
import { DialogButton, textOf } from '../../ui/forms';
import { Page, Panel } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { Table, TwoLines, type Column } from '../../ui/Table';
import { toast } from '../../ui/Toasts';

const COLUMNS: Column<Trace>[] = [
  {
    title: 'Trace',
    cell: ({ name, description, built_in }) => (
      <TwoLines below={description}>
        <strong>{name}</strong>
        {built_in && <Badge>Built in</Badge>}
      </TwoLines>
    ),
  },
  { title: 'Requests', kind: 'number', cell: (trace) => formatNumber(trace.requests) },
  { title: 'Reads', kind: 'optional number', cell: (trace) => formatSize(trace.read_bytes) },
  { title: 'Writes', kind: 'optional number', cell: (trace) => formatSize(trace.write_bytes) },

  { title: 'Lasted', kind: 'optional number', cell: (trace) => formatDuration(trace.duration_ns / 1e9 || null) },
];

const DELETE_COLUMN = deleteColumn<Trace>('/traces', 'Suites that name it can no longer be queued.', {
  canDelete: (trace) => !trace.built_in,
});

async function upload(form: FormData) {
  const name = textOf(form, 'name');
  if (!form.has('replace') && (await getAll<Trace>('/traces')).some((trace) => trace.name === name))
    throw new Error(`There is a trace called ${name} already.`);
  await change(
    'PUT',
    withQuery(named('/traces', name), { description: textOf(form, 'description') }),
    form.get('file'),
  );
  toast(`Added ${name}.`);
}

function UploadButton() {
  return (
    <DialogButton label="Upload a trace…" class="primary" title="Upload a trace" verb="Upload" submit={upload}>
      <Field label="File" hint="An fio iolog, blkparse output, an MSR Cambridge trace or a Process Monitor CSV.">
        <input name="file" type="file" required />
      </Field>
      <Field label="Name" hint="What a suite's replay test calls it.">
        <input name="name" required autocomplete="off" />
      </Field>
      <Field label="Description (optional)">
        <input name="description" autocomplete="off" />
      </Field>
      <label class="choice">
        <input type="checkbox" name="replace" /> Replace a trace of the same name
      </label>
    </DialogButton>
  );
}

export function TracesPage() {
  const traces = useList<Trace>('/traces', { everyMs: 5000 });
  const isOperator = useIsOperator();
  return (
    <Page
      title="Traces"
      subtitle="Recorded disk activity, which replay tests play back."
      actions={isOperator && <UploadButton />}
    >
      <Panel flush>
        <Loaded resource={traces}>
          {(items) => (
            <Table columns={[...COLUMNS, isOperator && DELETE_COLUMN]} rows={items} keyOf={({ name }) => name} />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
