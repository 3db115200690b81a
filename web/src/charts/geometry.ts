// The arithmetic of a plot: what lies in a window of x, and what is under the pointer.
import type { Axis, Chart, ChartSeries } from '../api/types';

export type Span = [from: number, to: number];

/** The scales that several plots share. */
export interface Frame {
  span: Span;
  top: number;
}

export const axisTitle = ({ title, unit }: Axis) => (unit && unit !== title ? `${title} (${unit})` : title);

/** Round ticks from 0 to at least the largest value. */
export function ticksUpTo(largest: number): number[] {
  const power = 10 ** Math.floor(Math.log10(largest / 4));
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power * 4 >= largest) ?? 10);
  return Array.from({ length: Math.ceil(largest / step) + 1 }, (_, index) => index * step);
}

/** Curves stand at 0, 1, 2 and so on, one place for each category. */
export const placeSeries = (chart: Chart): ChartSeries[] =>
  chart.type === 'curves' ? chart.series.map((series) => ({ ...series, x: series.y.map((_, i) => i) })) : chart.series;

export function wholeSpan(chart: Chart): Span {
  if (chart.type === 'curves') return [-0.3, chart.categories.length - 0.7];
  const ends = chart.series.flatMap(({ x }) => [...x.slice(0, 1), ...x.slice(-1)]);
  if (ends.length === 0) return [0, 1];
  const [from, to] = [Math.min(...ends), Math.max(...ends)];
  // The first sample ends one interval after 0, which is where the axis should begin.
  if (!chart.x.log && from >= 0 && (from <= to / 4 || from === to) && to > 0) return [0, to];
  return [from, to > from ? to : from + 1];
}

/** The first index whose x is at least the value, or the length. */
function firstFrom(xs: number[], value: number): number {
  let [low, high] = [0, xs.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((xs[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The points in the window, and one more on each side so that lines reach the edges. */
export function pointsIn(series: ChartSeries, [from, to]: Span): [x: number, y: number | null][] {
  const points: [number, number | null][] = [];
  for (let index = Math.max(0, firstFrom(series.x, from) - 1); index < series.x.length; index++) {
    const x = series.x[index] ?? 0;
    points.push([x, series.y[index] ?? null]);
    if (x > to) break;
  }
  return points;
}

export function extremesIn(series: ChartSeries, window: Span, isLog: boolean): (number | null)[] {
  const values = pointsIn(series, window).flatMap(([, y]) => (y === null || (isLog && y <= 0) ? [] : y));
  values.push(...(series.high ?? []).filter((high) => high !== null));
  return values.length > 0 ? [Math.min(...values), Math.max(...values)] : [null, null];
}

/** The series' point nearest to x, unless it has ended or not begun by more than the slack. */
export function nearestPoint(series: ChartSeries, x: number, slack: number): { x: number; y: number } | null {
  const after = firstFrom(series.x, x);
  const distance = (index: number) => Math.abs((series.x[index] ?? Infinity) - x);
  const index = distance(after - 1) < distance(after) ? after - 1 : after;
  const isOutside = (after === 0 || after === series.x.length) && distance(index) > slack;
  const y = series.y[index];
  return isOutside || y == null ? null : { x: series.x[index] ?? 0, y };
}

/** The window scaled about its middle and shifted by a share of its width, within the whole. */
export function moveWindow([from, to]: Span, whole: Span, scale: number, shift: number): Span {
  const width = Math.min((to - from) * scale, whole[1] - whole[0]);
  const start = (from + to - width) / 2 + shift * width;
  const inside = Math.max(whole[0], Math.min(start, whole[1] - width));
  return [inside, inside + width];
}
