import { named } from '../../api/client';
import { useList } from '../../api/resource';
import { useIsOperator } from '../../api/session';
import type { Trace } from '../../api/types';
import { formatDuration, formatNumber, formatSize } from '../../lib/format';
import { Badge } from '../../ui/badges';
import { deleteColumn } from '../../ui/deleteColumn';
import { Page, Panel } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { figureColumn, Table, TwoLines, type Column } from '../../ui/Table';
import { DeletionOfTrace } from './TracePage';
import { TraceUpload } from './TraceUpload';

const COLUMNS: Column<Trace>[] = [
  {
    title: 'Trace',
    sort: ({ name }) => name,
    cell: ({ name, description, built_in }) => (
      <TwoLines below={description}>
        <a href={named('/traces', name)}>{name}</a>
        {built_in && <Badge>Built in</Badge>}
      </TwoLines>
    ),
  },
  figureColumn('Requests', (trace) => trace.requests, formatNumber),
  figureColumn('Reads', (trace) => trace.read_bytes, formatSize, 'optional number'),
  figureColumn('Writes', (trace) => trace.write_bytes, formatSize, 'optional number'),
  figureColumn('Lasted', (trace) => trace.duration_ns / 1e9 || null, formatDuration, 'optional number'),
];

const DELETE_COLUMN = deleteColumn<Trace>('/traces', ({ name }) => <DeletionOfTrace name={name} />, {
  canDelete: (trace) => !trace.built_in,
});

export function TracesPage() {
  const traces = useList<Trace>('/traces', { everyMs: 5000 });
  const isOperator = useIsOperator();
  return (
    <Page
      title="Traces"
      subtitle="Recorded disk activity, which replay tests play back."
      actions={isOperator && <TraceUpload />}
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
