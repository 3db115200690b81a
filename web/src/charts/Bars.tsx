// Ranked horizontal bars. They are plain elements, so their names and figures can be read and copied.
import type { Chart, ChartSeries } from '../api/types';
import { classes } from '../lib/collections';
import { paletteColour } from '../lib/colours';
import { formatNumber, joinParts, withUnit } from '../lib/format';
import { axisTitle, ticksUpTo } from './geometry';

/** The best first in each group, then those that cannot be ranked, then those with no value. */
function rankedIn({ series, better }: Chart, category: number): ChartSeries[] {
  if (!better) return series;
  const tier = (one: ChartSeries) => (one.y[category] == null ? 2 : Number(one.comparable === false));
  const worse = (one: ChartSeries) => (one.y[category] ?? 0) * (better === 'lower' ? 1 : -1);
  return [...series].sort((a, b) => tier(a) - tier(b) || worse(a) - worse(b));
}

function Bar({ chart, series, category, end }: { chart: Chart; series: ChartSeries; category: number; end: number }) {
  const value = series.y[category] ?? null;
  const text = series.texts?.[category] || formatNumber(value);
  const [low, high] = [series.low?.[category], series.high?.[category]];
  const share = (length: number) => `${(100 * length) / end}%`;

  return (
    <div
      class={classes('bar', series.reference && 'reference', series.comparable === false && 'incomparable')}
      title={joinParts(series.label, withUnit(value, chart.y.unit ?? ''), series.note)}
    >
      <span class="bar-name">
        <span>{series.label}</span>
        {series.note && <span class="muted">{series.note}</span>}
      </span>
      <span class="bar-track">
        {value !== null && <i style={{ width: share(value), backgroundColor: paletteColour(series.colour) }} />}
        {value !== null && low != null && high != null && (
          <span
            class="error-bar"
            style={{
              width: share(high - Math.max(low, 0)),
              marginLeft: `calc(${share(Math.max(low, 0) - value)} - 6px)`,
            }}
          />
        )}
        {value === null ? <span class="muted">{text}</span> : <b>{text}</b>}
      </span>
    </div>
  );
}

export function Bars({ chart }: { chart: Chart }) {
  const ticks = ticksUpTo(
    Math.max(0, ...chart.series.flatMap(({ y, high = [] }) => [...y, ...high].map((value) => value ?? 0))) || 1,
  );
  const end = ticks.at(-1) ?? 1;
  return (
    <div class="bars">
      {chart.categories.map((title, category) => (
        <div key={category} class="bar-group">
          {chart.categories.length > 1 && <h4>{title}</h4>}
          {rankedIn(chart, category).map((series, index) => (
            <Bar key={index} chart={chart} series={series} category={category} end={end} />
          ))}
        </div>
      ))}
      <div class="bar axis">
        <span />
        <span class="bar-ticks">
          {ticks.map((tick) => (
            <span key={tick} style={{ left: `${(100 * tick) / end}%` }}>
              {formatNumber(tick)}
            </span>
          ))}
        </span>
        <span />
        <span class="bar-axis-title">{axisTitle(chart.y)}</span>
      </div>
    </div>
  );
}
