// Lines, dots and curves, with zoom and values on hover, by pointer or by keyboard.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import type { Chart, ChartSeries } from '../api/types';
import { toggled } from '../lib/collections';
import { paletteColour } from '../lib/colours';
import { joinParts, withUnit } from '../lib/format';
import { usePreferences } from '../lib/preferences';
import { Swatch } from '../ui/badges';
import { useDetail } from './detail';
import { moveWindow, nearestPoint, placeSeries, wholeSpan, type Frame, type Span } from './geometry';
import { outlineOf, plotData, plotOptions } from './plot-options';

const KEYS_HELP = 'Arrow keys read values, plus and minus zoom, Shift with an arrow pans, 0 shows all.';

function Tooltip({ chart, window, hidden, at }: { chart: Chart; window: Span; hidden: number[]; at: number }) {
  const width = window[1] - window[0];
  const x = chart.type === 'curves' ? Math.round(at) : at;
  const readings = placeSeries(chart).flatMap((series, index) => {
    const point = hidden.includes(index) ? null : nearestPoint(series, x, width / 100);
    return point ? [{ series, index, ...point }] : [];
  });
  if (readings.length === 0) return null;
  const band = chart.bands.find(({ from, to }) => from <= x && x <= to);
  const place = withUnit(
    readings.every((other) => other.x === readings[0]?.x) ? readings[0]?.x : x,
    chart.x.unit ?? '',
  );
  return (
    <div class={at > window[0] + width / 2 ? 'tooltip left' : 'tooltip right'} role="status">
      <strong>
        {chart.type === 'curves' ? `${chart.x.title}: ${chart.categories[x]}` : joinParts(place, band?.title)}
      </strong>
      {readings
        .sort((a, b) => a.series.axis.localeCompare(b.series.axis) || b.y - a.y)
        .map(({ series, index, y }) => (
          <div key={index}>
            <Swatch colour={paletteColour(series.colour)} />
            <span class="clipped">{series.label}</span>
            <b>{withUnit(y, (series.axis === 'y2' ? chart.y2 : chart.y)?.unit ?? '')}</b>
          </div>
        ))}
    </div>
  );
}

interface LegendProps {
  series: ChartSeries[];
  hidden: number[];
  toggle: (index: number) => void;
  /** Fades the other series, so that none has to be told by its colour alone. */
  singleOut: (index: number | null) => void;
}

function Legend({ series, hidden, toggle, singleOut }: LegendProps) {
  return (
    <div class="legend">
      {series.map(({ label, colour, style, note }, index) => (
        <button
          key={index}
          aria-pressed={!hidden.includes(index)}
          onClick={() => toggle(index)}
          onPointerEnter={() => singleOut(index)}
          onFocus={() => singleOut(index)}
          onPointerLeave={() => singleOut(null)}
          onBlur={() => singleOut(null)}
        >
          <span class={`stroke ${style}`} style={{ color: paletteColour(colour) }}>
            <i />
            {style !== 'line' && <i />}
          </span>
          {label}
          {note && <span class="muted">({note})</span>}
        </button>
      ))}
    </div>
  );
}

/** Keeps a uPlot in the element, as large as the element. */
function useCanvas(
  chart: Chart,
  data: uPlot.AlignedData,
  zoom: (window: Span) => void,
  point: (x: number | null) => void,
  top?: number,
) {
  const { theme } = usePreferences();
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const latest = useRef({ chart, data });
  latest.current = { chart, data };
  const outline = outlineOf(chart);
  useLayoutEffect(() => {
    const frame = element.current;
    if (!frame) return;
    const size = () => ({ width: frame.clientWidth, height: frame.clientHeight });
    const options = plotOptions(() => latest.current.chart, { zoom, point }, top);
    const made = new uPlot({ ...options, ...size() }, latest.current.data, frame);
    const observer = new ResizeObserver(() => {
      if (frame.clientWidth !== made.width || frame.clientHeight !== made.height) made.setSize(size());
    });
    observer.observe(frame);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [outline, theme, zoom, point, top]);
  useLayoutEffect(() => plot.current?.setData(data), [data]);
  return { element, plot };
}

export function Plot({ chart: outline, frame }: { chart: Chart; frame?: Frame }) {
  const [zoomed, setZoomed] = useState<Span | null>(null);
  const [hidden, setHidden] = useState<number[]>([]);
  const [at, setAt] = useState<number | null>(null);
  const chart = useDetail(outline, zoomed);
  const whole = useMemo(() => frame?.span ?? wholeSpan(outline), [outline, frame]);
  const window = zoomed ?? whole;
  const data = useMemo(() => plotData(chart, window, hidden), [chart, window, hidden]);
  const { element, plot } = useCanvas(chart, data, setZoomed, setAt, frame?.top);

  const singleOut = (index: number | null) =>
    plot.current?.setSeries(index === null || hidden.includes(index) ? null : index + 1, { focus: true });
  const toggle = (index: number) => {
    setHidden(toggled(hidden, index));
    singleOut(null);
  };
  const stepCursor = (direction: number) => {
    const step = chart.type === 'curves' ? 1 : (window[1] - window[0]) / 50;
    const start = chart.type === 'curves' ? Math.ceil(window[0]) : window[0];
    const x = Math.max(window[0], Math.min(at === null ? start : at + direction * step, window[1]));
    plot.current?.setCursor({ left: plot.current.valToPos(x, 'x'), top: 1 });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const scale = { '+': 0.5, '=': 0.5, '-': 2 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (direction && event.shiftKey) setZoomed(moveWindow(window, whole, 1, direction / 4));
    else if (direction) stepCursor(direction);
    else if (scale) setZoomed(moveWindow(window, whole, scale, 0));
    else if (event.key === '0' || event.key === 'Escape') setZoomed(null);
    else return;
    event.preventDefault();
  };

  return (
    <div class="plot">
      <div
        ref={element}
        class="plot-canvas"
        role="img"
        tabIndex={0}
        aria-label={`${joinParts(chart.title, chart.subtitle)}. ${KEYS_HELP}`}
        onKeyDown={onKeyDown}
        onBlur={() => plot.current?.setCursor({ left: -10, top: -10 })}
        onDblClick={() => setZoomed(null)}
      />
      {zoomed && (
        <button class="reset-zoom" onClick={() => setZoomed(null)}>
          Reset zoom
        </button>
      )}
      {at !== null && <Tooltip chart={chart} window={window} hidden={hidden} at={at} />}
      <Legend series={chart.series} hidden={hidden} toggle={toggle} singleOut={singleOut} />
    </div>
  );
}
