// One point for each series, named where there is room. They are plain elements, like the bars.
import type { Chart, ChartSeries } from '../api/types';
import { classes } from '../lib/collections';
import { paletteColour } from '../lib/colours';
import { formatNumber, joinParts, withUnit } from '../lib/format';
import { Swatch } from '../ui/badges';
import { axisTitle, ticksUpTo } from './geometry';

/** What a name covers, in percent of the plot. */
const NAME = { width: 34, height: 5 };

interface Point {
  series: ChartSeries;
  left: number;
  bottom: number;
  /** Where its name stands, if there is room for it. */
  side?: 'rightwards' | 'leftwards';
}

const nameStart = ({ left }: Point, side: Point['side']) => (side === 'leftwards' ? left - NAME.width : left);

function hasRoom(point: Point, side: Point['side'], points: Point[]): boolean {
  const start = nameStart(point, side);
  const isInTheWay = (other: Point) => {
    if (other === point || Math.abs(point.bottom - other.bottom) >= NAME.height) return false;
    if (other.side && Math.abs(start - nameStart(other, other.side)) < NAME.width) return true;
    return !point.series.marked && other.left > start && other.left < start + NAME.width;
  };
  return start >= 0 && start + NAME.width <= 100 && !points.some(isInTheWay);
}

/** The marked points get their names first. */
function placeNames(points: Point[]) {
  for (const point of [...points].sort((a, b) => Number(b.series.marked) - Number(a.series.marked))) {
    point.side = (['rightwards', 'leftwards'] as const).find((side) => hasRoom(point, side, points));
  }
}

function Ticks({ ticks, side }: { ticks: number[]; side: 'left' | 'bottom' }) {
  return (
    <>
      {ticks.map((tick) => (
        <span key={tick} class={`tick from-${side}`} style={{ [side]: `${(100 * tick) / (ticks.at(-1) ?? 1)}%` }}>
          <span>{formatNumber(tick)}</span>
        </span>
      ))}
    </>
  );
}

export function Scatter({ chart }: { chart: Chart }) {
  const ticksOf = (axis: 'x' | 'y') => ticksUpTo(Math.max(...chart.series.map((one) => one[axis][0] ?? 0)));
  const [across, up] = [ticksOf('x'), ticksOf('y')];
  const points = chart.series.map((series): Point => ({
    series,
    left: (100 * (series.x[0] ?? 0)) / (across.at(-1) ?? 1),
    bottom: (100 * (series.y[0] ?? 0)) / (up.at(-1) ?? 1),
  }));
  placeNames(points);
  const describe = ({ label, x, y, note }: ChartSeries) =>
    joinParts(label, withUnit(x[0], chart.x.unit ?? ''), `${axisTitle(chart.y)} ${formatNumber(y[0] ?? null)}`, note);
  return (
    <div class="scatter">
      <span class="axis-title">{axisTitle(chart.y)}</span>
      <div class="scatter-field">
        <Ticks ticks={across} side="left" />
        <Ticks ticks={up} side="bottom" />
        {points.map((point, index) => (
          <span
            key={index}
            class={classes('point', point.series.marked && 'marked', point.side)}
            style={{ left: `${point.left}%`, bottom: `${point.bottom}%`, color: paletteColour(point.series.colour) }}
            title={describe(point.series)}
          >
            {point.side && <span>{point.series.label}</span>}
          </span>
        ))}
      </div>
      <span class="axis-title across">{axisTitle(chart.x)}</span>
      <ul class="scatter-key">
        {points
          .filter((point) => !point.side)
          .map(({ series }, index) => (
            <li key={index}>
              <Swatch colour={paletteColour(series.colour)} /> {describe(series)}
            </li>
          ))}
      </ul>
    </div>
  );
}
