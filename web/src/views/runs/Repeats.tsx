// The means of a run's repeats, each with its 95% interval.
import type { Kind, Result } from '../../api/types';
import { Panel } from '../../ui/layout';
import { Table, type Column } from '../../ui/Table';
import { describeMetric, possibleMetricsOf } from './result';

interface Mean {
  title: string;
  figure: string;
  mean: string;
  margin: string;
  count: number;
}

const COLUMNS: Column<Mean>[] = [
  { title: 'Test', cell: ({ title }) => title },
  { title: 'Figure', cell: ({ figure }) => figure },
  { title: 'Mean', kind: 'number', cell: ({ mean }) => mean },
  { title: '95% interval', kind: 'number', cell: ({ margin }) => `± ${margin}` },
  { title: 'Repeats', kind: 'optional number', cell: ({ count }) => count },
];

function meansOf(result: Result, kind?: Kind): Mean[] {
  return possibleMetricsOf(result, kind).flatMap((metric) => {
    const over = result.over_repeats?.[metric.name];
    if (!metric.main || !over) return [];
    const mean = describeMetric(result, metric, over.value);
    const margin = describeMetric(result, metric, over.high - over.value);
    return [{ title: result.title, figure: metric.title, mean, margin, count: over.n }];
  });
}

export function RepeatsPanel({ results, kinds }: { results: Result[]; kinds: Kind[] }) {
  const kindOf = (result: Result) => kinds.find(({ name }) => name === result.kind);
  const means = results.flatMap((result) => meansOf(result, kindOf(result)));
  if (means.length === 0) return null;
  return (
    <Panel title="Means of the repeats" flush>
      <Table columns={COLUMNS} rows={means} />
    </Panel>
  );
}
