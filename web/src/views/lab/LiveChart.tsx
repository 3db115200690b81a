// The newest samples of the step that a drive is at.
import { useMemo } from 'preact/hooks';
import { useResource } from '../../api/resource';
import type { Activity, Chart, LiveSamples, ChartSeries } from '../../api/types';
import { ChartBody } from '../../charts/ChartFigure';
import { colourPlace, NEUTRAL } from '../../lib/colours';
import { humanise, joinParts, speedUnit } from '../../lib/format';
import { usePreferences, type Preferences } from '../../lib/preferences';
import { Panel, Progress } from '../../ui/layout';
import { describeProgress, Reading } from './activity';

function describeLive({ run, samples, step }: LiveSamples, drive: number, units: Preferences['units']): Chart {
  const unit = speedUnit(units);
  const x = samples.map((sample) => sample.t_ms / 1000);
  const speeds = samples.map(({ read_bytes, write_bytes, interval_ms }) =>
    interval_ms > 0 ? ((read_bytes + write_bytes) * 1000) / interval_ms / unit.bytes : null,
  );
  const plain = { run: run ?? 0, result: null, reference: false, comparable: true, note: null, texts: [] };
  const series: ChartSeries[] = [
    { ...plain, label: 'Speed', colour: colourPlace(drive), style: 'line', axis: 'y', x, y: speeds },
  ];
  const readings = samples.filter((sample) => sample.temperature_c != null);
  if (readings.length > 0)
    series.push({
      ...plain,
      label: 'Temperature',
      colour: NEUTRAL,
      style: 'dashed',
      axis: 'y2',
      x: readings.map((sample) => sample.t_ms / 1000),
      y: readings.map((sample) => sample.temperature_c),
    });
  return {
    id: 'live',
    section: 'live',
    type: 'series',
    title: 'Live',
    subtitle: null,
    better: null,
    x: { title: `${humanise(step ?? 'step')}: time`, unit: 's', log: false },
    y: { title: 'Speed', unit: unit.name, log: false },
    y2: readings.length > 0 ? { title: 'Temperature', unit: '°C', log: false } : null,
    categories: [],
    series,
    bands: [],
    marks: [],
  };
}

export function LivePanel({ drive, activity }: { drive: number; activity: Activity }) {
  const { units } = usePreferences();
  const { data } = useResource<LiveSamples>(`/drives/${drive}/live`, { follow: 'events' });
  const chart = useMemo(
    () => data && data.samples.length > 1 && describeLive(data, drive, units),
    [data, drive, units],
  );
  return (
    <Panel title="Live" subtitle={<a href={`/runs/${activity.run}`}>{joinParts(activity.suite, activity.title)}</a>}>
      <div class="live-panel">
        <div class="stack">
          <Reading activity={activity} />
          <Progress share={activity.progress} label="Progress of the run" />
          <span class="muted small">{describeProgress(activity)}</span>
        </div>
        <div class="chart">
          {chart ? <ChartBody chart={chart} /> : <p class="muted">Nothing to draw until the drive is at work.</p>}
        </div>
      </div>
    </Panel>
  );
}
