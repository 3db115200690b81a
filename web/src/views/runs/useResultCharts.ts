// A result's charts. While it runs, only what is new is fetched.
import { useRef } from 'preact/hooks';
import { get, getAll } from '../../api/client';
import { useLoaded, type Resource } from '../../api/resource';
import type { Chart, Result } from '../../api/types';
import { withPart } from '../../charts/detail';
import { usePreferences } from '../../lib/preferences';
import { withQuery } from '../../lib/router';

/** Enough for two hours of samples a second, unthinned. */
const POINTS = 8000;
/** By then every sensor has been read, so no further chart will appear. */
const SETTLED_POINTS = 60;

const countPoints = (charts: Chart[]) =>
  Math.max(0, ...charts.flatMap(({ series }) => series.map(({ x }) => x.length)));

/** A new step brings a band, and may bring a chart. */
class NewStep extends Error {}

async function extend(chart: Chart, path: string, units: string, signal: AbortSignal): Promise<Chart> {
  if (chart.type !== 'series') return chart;
  const from = Math.min(...chart.series.map(({ x }) => x.at(-1) ?? 0));
  const news = await get<Chart>(withQuery(`${path}/${chart.id}`, { units, from, points: POINTS }), signal);
  const [last, newest] = [chart.bands.at(-1), news.bands.at(-1)];
  if (news.bands.length > 1 || last?.title !== newest?.title) throw new NewStep();
  const bands = last && newest ? [...chart.bands.slice(0, -1), { ...last, to: newest.to }] : chart.bands;
  return { ...withPart(chart, news), bands };
}

export function useResultCharts(result: Result): Resource<Chart[]> {
  const { units } = usePreferences();
  const path = `/results/${result.id}/charts`;
  const wholePath = withQuery(path, { units, points: POINTS });
  const isRunning = result.state === 'running';
  const kept = useRef<{ wholePath: string; charts: Chart[] }>();

  const load = async (signal: AbortSignal) => {
    const known = isRunning && kept.current?.wholePath === wholePath ? kept.current.charts : [];
    const points = countPoints(known);
    const canExtend = points >= SETTLED_POINTS && points <= 2 * POINTS;
    const extendAll = () => Promise.all(known.map((chart) => extend(chart, path, units, signal)));
    const extended = canExtend ? await extendAll().catch(() => null) : null;
    const charts = extended ?? (await getAll<Chart>(wholePath, signal));
    kept.current = { wholePath, charts };
    return charts;
  };
  return useLoaded(wholePath, load, { follow: isRunning ? 'events' : 'nothing', everyMs: 2000, keepPrevious: true });
}
