// A series chart has only so many points. Its detail is fetched for the window that is looked at.
import { createContext } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { get } from '../api/client';
import { useLoaded, useSettled } from '../api/resource';
import type { Chart, ChartSeries } from '../api/types';
import type { Query } from '../lib/router';
import type { Span } from './geometry';

const DETAIL_POINTS = 2000;

/** Where the enclosing chart can be asked for again, if anywhere. */
export const ChartAddress = createContext<((query: Query) => string) | null>(null);

const isSame = (a: ChartSeries, b: ChartSeries) => a.run === b.run && a.axis === b.axis && a.label === b.label;

/** The series with the part's points in place of its own, as far as the part reaches. */
function splice(series: ChartSeries, part?: ChartSeries): ChartSeries {
  const [from, to] = [part?.x[0], part?.x.at(-1)];
  if (!part || from === undefined || to === undefined) return series;
  const before = series.x.filter((x) => x < from).length;
  const after = series.x.filter((x) => x <= to).length;
  return {
    ...series,
    x: [...series.x.slice(0, before), ...part.x, ...series.x.slice(after)],
    y: [...series.y.slice(0, before), ...part.y, ...series.y.slice(after)],
  };
}

export function withPart(chart: Chart, part: Chart): Chart {
  const partOf = (series: ChartSeries) => part.series.find((other) => isSame(series, other));
  return { ...chart, series: chart.series.map((series) => splice(series, partOf(series))) };
}

/** The chart as it is until the detail has come, and if it never does. */
export function useDetail(chart: Chart, zoomed: Span | null): Chart {
  const address = useContext(ChartAddress);
  const window = useSettled(zoomed, 150);
  const isWanted = address && window && zoomed && chart.type === 'series';
  const path = isWanted ? address({ format: 'json', from: window[0], to: window[1], points: DETAIL_POINTS }) : null;
  const { data } = useLoaded(path, (signal) => get<Chart>(path ?? '', signal), {
    follow: 'nothing',
    keepPrevious: true,
  });
  return useMemo(() => (data ? withPart(chart, data) : chart), [chart, data]);
}
