// One point for each series, named where there is room. They are plain elements, like the bars.
import type { Chart, ChartSeries } from '../api/types';
import { classes } from '../lib/collections';
import { paletteColour } from '../lib/colours';
import { formatNumber, joinParts, withUnit } from '../lib/format';
import { Swatch } from '../ui/badges';
import { axisTitle, ticksUpTo } from './geometry';

/** What a name covers, in percent of the plot. */
const NAME = { width: 34, height: 7 };

interface Point {
  series: ChartSeries;
  left: number;
  bottom: number;
}

const isNamedLeftwards = ({ left }: Point) => left > 100 - NAME.width;

function nameCovers(point: Point, other: Point, otherIsNamed: boolean): boolean {
  const span = (one: Point) => (isNamedLeftwards(one) ? one.left - NAME.width : one.left);
  if (Math.abs(point.bottom - other.bottom) >= NAME.height) return false;
  if (otherIsNamed) return Math.abs(span(point) - span(other)) < NAME.width;
  return !point.series.marked && other.left > span(point) && other.left < span(point) + NAME.width;
}

/** The marked points get their names first. */
function chooseNamed(points: Point[]): Point[] {
  const named: Point[] = [];
  for (const point of [...points].sort((a, b) => Number(b.series.marked) - Number(a.series.marked))) {
    const others = points.filter((other) => other !== point);
    if (!others.some((other) => nameCovers(point, other, named.includes(other)))) named.push(point);
  }
  return named;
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
  const ticksOf = (axis: 'x' | 'y') => ticksUpTo(1.05 * Math.max(...chart.series.map((one) => one[axis][0] ?? 0)));
  const [across, up] = [ticksOf('x'), ticksOf('y')];
  const points = chart.series.map((series) => ({
    series,
    left: (100 * (series.x[0] ?? 0)) / (across.at(-1) ?? 1),
    bottom: (100 * (series.y[0] ?? 0)) / (up.at(-1) ?? 1),
  }));
  const named = chooseNamed(points);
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
            class={classes('point', point.series.marked && 'marked', isNamedLeftwards(point) && 'leftwards')}
            style={{ left: `${point.left}%`, bottom: `${point.bottom}%`, color: paletteColour(point.series.colour) }}
            title={describe(point.series)}
          >
            {named.includes(point) && <span>{point.series.label}</span>}
          </span>
        ))}
      </div>
      <span class="axis-title across">{axisTitle(chart.x)}</span>
      <ul class="scatter-key">
        {points
          .filter((point) => !named.includes(point))
          .map(({ series }, index) => (
            <li key={index}>
              <Swatch colour={paletteColour(series.colour)} /> {describe(series)}
            </li>
          ))}
      </ul>
    </div>
  );
}
