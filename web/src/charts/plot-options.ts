// Sets uPlot up for a chart description.
//
// uPlot wants all series on one x without repeats. Ours each have their own, and against volume written
// a stall repeats its x. So uPlot gets only the corners of each series, from which it makes the
// scales and axes, and the paths are traced here.
import type uPlot from 'uplot';
import type { Axis, Chart, ChartSeries } from '../api/types';
import { canvasColour, NEUTRAL, themeValue } from '../lib/colours';
import { axisTitle, extremesIn, placeSeries, pointsIn, type Span } from './geometry';

const tickDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 7 });
const font = (sizePx: number) => `${sizePx}px ${themeValue('--font')}`;
const axisOf = (chart: Chart, series: ChartSeries) => (series.axis === 'y2' && chart.y2 ? chart.y2 : chart.y);

export function plotData(chart: Chart, window: Span, hidden: number[]): uPlot.AlignedData {
  const corners = placeSeries(chart).map((series, index) =>
    hidden.includes(index) ? [null, null] : extremesIn(series, window, Boolean(axisOf(chart, series).log)),
  );
  return [window, ...corners];
}

/** Up to so many dots are each worth seeing, and are drawn large. */
const FEW_DOTS = 100;

function traceErrorBars(plot: uPlot, series: ChartSeries, path: Path2D) {
  const reach = 4 * devicePixelRatio;
  const place = (y: number) => (y > 0 ? plot.valToPos(y, series.axis, true) : plot.bbox.top + plot.bbox.height);
  series.x.forEach((x, index) => {
    const [low, high] = [series.low?.[index], series.high?.[index]];
    if (low == null || high == null) return;
    const left = plot.valToPos(x, 'x', true);
    path.rect(left, place(high), 0, place(low) - place(high));
    for (const end of [low, high]) path.rect(left - reach, place(end), 2 * reach, 0);
  });
}

function tracePaths(plot: uPlot, series: ChartSeries, { isLog, hasMarkers }: { isLog: boolean; hasMarkers: boolean }) {
  const [line, dots] = [new Path2D(), new Path2D()];
  const radius = (hasMarkers || (series.style === 'dots' && series.x.length <= FEW_DOTS) ? 3 : 1.3) * devicePixelRatio;
  const points = pointsIn(series, plot.data[0] as Span);
  points.forEach(([x, y], index) => {
    if (y === null) return;
    const left = plot.valToPos(x, 'x', true);
    // A logarithmic axis has no zero, and a stall must not vanish: it lies on the floor.
    const top = isLog && y <= 0 ? plot.bbox.top + plot.bbox.height : plot.valToPos(y, series.axis, true);
    const follows = points[index - 1]?.[1] != null;
    if (series.style !== 'dots') line[follows ? 'lineTo' : 'moveTo'](left, top);
    if (series.style === 'dots' || hasMarkers || (!follows && points[index + 1]?.[1] == null)) {
      dots.moveTo(left + radius, top);
      dots.arc(left, top, radius, 0, 2 * Math.PI);
    }
  });
  traceErrorBars(plot, series, line);
  return { stroke: line, fill: dots };
}

function plotSeries(chart: Chart, series: ChartSeries, latest: () => Chart): uPlot.Series {
  const colour = canvasColour(series.colour);
  const hasMarkers = chart.type === 'curves';
  const isLog = Boolean(axisOf(chart, series).log);
  return {
    scale: series.axis,
    stroke: colour,
    fill: series.style === 'dots' ? `${colour}99` : colour,
    width: series.reference ? 3 : hasMarkers ? 2 : series.colour === NEUTRAL ? 1.25 : 1.5,
    dash: series.style === 'dashed' ? [5 * devicePixelRatio, 4 * devicePixelRatio] : undefined,
    points: { show: false },
    paths: (plot, index) => {
      const now = placeSeries(latest())[index - 1];
      return now && plot.data[index]?.[0] != null ? tracePaths(plot, now, { isLog, hasMarkers }) : null;
    },
  };
}

function plotAxis(axis: Axis, scale: 'x' | 'y' | 'y2'): uPlot.Axis {
  const widthOf = (texts: string[] | null) => 14 + 7 * Math.max(3, ...(texts ?? []).map((text) => text.length));
  return {
    scale,
    side: { x: 2, y: 3, y2: 1 }[scale],
    label: axisTitle(axis),
    labelSize: 20,
    labelFont: font(12),
    font: font(11),
    stroke: themeValue('--muted'),
    grid: { show: scale !== 'y2', stroke: themeValue('--grid'), width: 1 },
    ticks: { show: false },
    space: scale === 'x' ? 60 : 32,
    size: scale === 'x' ? 24 : (_, texts) => widthOf(texts),
    values: (_, ticks: (number | null)[]) => ticks.map((tick) => (tick === null ? '' : tickDigits.format(tick))),
  };
}

function categoryAxis({ x, categories }: Chart): uPlot.Axis {
  const labelPx = 12 + 6 * Math.max(...categories.map((text) => text.length));
  return {
    ...plotAxis(x, 'x'),
    splits: (_, __, from, to) => categories.map((___, index) => index).filter((index) => index >= from && index <= to),
    values: (plot, ticks) => {
      const every = Math.ceil(labelPx / (plot.bbox.width / devicePixelRatio / ticks.length));
      return ticks.map((tick, index) => (index % every === 0 ? (categories[tick] ?? '') : ''));
    },
  };
}

function valueScale(axis: Axis, top?: number): uPlot.Scale {
  if (axis.log) return { distr: 3 };
  // From zero, so that a small difference looks small.
  return { range: (_, low: number | null, high: number | null) => [Math.min(0, low ?? 0), (top || high || 1) * 1.12] };
}

/** Bands and marks lie under the series, with their titles where there is room. */
function drawAnnotations(plot: uPlot, chart: Chart) {
  const { ctx: context, bbox: box } = plot;
  const pixel = devicePixelRatio;
  const edge = (x: number) => Math.max(box.left, Math.min(plot.valToPos(x, 'x', true), box.left + box.width));
  let writtenTo = 0;
  const caption = (text: string, left: number, top: number, room: number) => {
    const width = context.measureText(text).width + 10 * pixel;
    if (width > room || left < writtenTo) return;
    context.fillStyle = themeValue('--muted');
    context.fillText(text, left + 5 * pixel, top);
    writtenTo = left + width;
  };
  context.save();
  Object.assign(context, { font: font(11 * pixel), textAlign: 'left', textBaseline: 'bottom' });
  chart.bands.forEach((band, index) => {
    const [left, right] = [edge(band.from), edge(band.to)];
    if (right <= left) return;
    context.fillStyle = themeValue(index % 2 === 0 ? '--band' : '--other-band');
    context.fillRect(left, box.top, Math.max(right - left, pixel), box.height);
    caption(band.title, left, box.top - 2 * pixel, right - left);
  });
  writtenTo = 0;
  for (const mark of chart.marks) {
    const left = plot.valToPos(mark.x, 'x', true);
    if (left !== edge(mark.x)) continue;
    context.fillStyle = themeValue('--muted');
    for (let top = 0; top < box.height - 3 * pixel; top += 6 * pixel)
      context.fillRect(left, box.top + top, pixel, 3 * pixel);
    caption(mark.title, left, box.top + 15 * pixel, box.left + box.width - left);
  }
  context.restore();
}

interface Handlers {
  zoom: (window: Span) => void;
  point: (x: number | null) => void;
}

/** All of a chart but its points. A plot can be kept for as long as this stays the same. */
export const outlineOf = (chart: Chart) =>
  JSON.stringify({ ...chart, series: chart.series.map((series) => ({ ...series, x: [], y: [] })) });

export function plotOptions(
  latest: () => Chart,
  { zoom, point }: Handlers,
  top?: number,
): Omit<uPlot.Options, 'width' | 'height'> {
  const chart = latest();
  const onSelect = (plot: uPlot) => {
    const { left, width } = plot.select;
    if (width > 4) zoom([plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x')]);
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  };
  const onCursor = (plot: uPlot) => {
    const { left = -1 } = plot.cursor;
    point(left < 0 ? null : plot.posToVal(left, 'x'));
  };
  return {
    padding: [chart.bands.length > 0 ? 18 : 8, chart.y2 ? 0 : 16, 0, 0],
    legend: { show: false },
    focus: { alpha: 0.12 },
    cursor: { y: false, points: { show: false }, drag: { setScale: false }, bind: { dblclick: () => null } },
    scales: {
      x: { time: false, distr: chart.x.log && chart.type === 'series' ? 3 : 1, range: (_, from, to) => [from, to] },
      y: valueScale(chart.y, top),
      ...(chart.y2 && { y2: valueScale(chart.y2) }),
    },
    axes: [
      chart.type === 'curves' ? categoryAxis(chart) : plotAxis(chart.x, 'x'),
      plotAxis(chart.y, 'y'),
      ...(chart.y2 ? [plotAxis(chart.y2, 'y2')] : []),
    ],
    series: [{}, ...placeSeries(chart).map((series) => plotSeries(chart, series, latest))],
    hooks: { drawAxes: [(plot) => drawAnnotations(plot, chart)], setSelect: [onSelect], setCursor: [onCursor] },
  };
}
