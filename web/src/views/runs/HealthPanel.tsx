import type { Run } from '../../api/types';
import { capitalise, UNKNOWN } from '../../lib/format';
import { factName, factValue } from '../../ui/Facts';
import { Panel } from '../../ui/layout';
import { Empty } from '../../ui/states';
import { Table, type Column } from '../../ui/Table';

function Difference({ name, value }: { name: string; value?: number }) {
  if (value === undefined) return <>{UNKNOWN}</>;
  if (value === 0) return <span class="muted">no change</span>;
  return <strong>{(value > 0 ? '+' : '−') + factValue(name, Math.abs(value))}</strong>;
}

export function HealthPanel({ health }: { health: Run['health'] }) {
  const before = health?.before?.values ?? {};
  const after = health?.after?.values ?? {};
  const columns: Column<string>[] = [
    { title: 'Value', cell: factName },
    { title: 'Before', kind: 'number', cell: (name) => factValue(name, before[name]) || UNKNOWN },
    { title: 'After', kind: 'number', cell: (name) => factValue(name, after[name]) || UNKNOWN },
    {
      title: 'Difference',
      kind: 'number',
      cell: (name) => <Difference name={name} value={health?.differences?.[name]} />,
    },
  ];
  const reason = health?.before?.reason ?? health?.after?.reason ?? 'They are read when a run starts and when it ends.';
  const empty = (
    <Empty icon="drive" title="No SMART values">
      {capitalise(reason)}
    </Empty>
  );
  return (
    <Panel title="SMART" subtitle="The drive's own counters, before and after the run." flush>
      <Table columns={columns} rows={Object.keys({ ...before, ...after })} empty={empty} />
    </Panel>
  );
}
