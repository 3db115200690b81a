// Small multiples: a plot for each series of a crowded chart, all on the same scales.
import { useMemo } from 'preact/hooks';
import type { Chart } from '../api/types';
import { wholeSpan } from './geometry';
import { Plot } from './Plot';

export function Panels({ chart }: { chart: Chart }) {
  const { panels, frame } = useMemo(() => {
    const highest = (values: (number | null)[]) => values.reduce((most: number, y) => Math.max(most, y ?? 0), 0);
    const inOrder = [...chart.series].sort((a, b) => a.label.localeCompare(b.label));
    return {
      panels: inOrder.map((series) => ({ ...chart, subtitle: series.label, series: [series] })),
      frame: { span: wholeSpan(chart), top: highest(chart.series.map(({ y }) => highest(y))) },
    };
  }, [chart]);
  return (
    <div class="chart-panels">
      {panels.map((panel) => (
        <Plot key={panel.subtitle} chart={panel} frame={frame} />
      ))}
    </div>
  );
}
