import type { Run } from '../../api/types';
import { capitalise, formatMetric, UNKNOWN } from '../../lib/format';
import { factName, factValue } from '../../ui/Facts';
import { Panel } from '../../ui/layout';
import { Callout, Empty } from '../../ui/states';
import { Table, type Column } from '../../ui/Table';

function Difference({ name, value }: { name: string; value?: number }) {
  if (value === undefined) return <>{UNKNOWN}</>;
  if (value === 0) return <span class="muted">no change</span>;
  return <strong>{(value > 0 ? '+' : '−') + factValue(name, Math.abs(value))}</strong>;
}

export function WorsenedHealth({ health }: { health: Run['health'] }) {
  const worse = health.changes
    .filter(({ worsened }) => worsened)
    .map(
      ({ title, unit, before, after }) => `${title} from ${formatMetric(before, unit)} to ${formatMetric(after, unit)}`,
    );
  if (worse.length === 0) return null;
  return <Callout tone="warning">The drive's health got worse during this run: {worse.join('; ')}.</Callout>;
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
