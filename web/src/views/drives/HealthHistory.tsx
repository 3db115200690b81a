// A drive's health across all its runs.
import { useMemo } from 'preact/hooks';
import { useResource } from '../../api/resource';
import type { Chart, HealthHistory as History, HealthValue } from '../../api/types';
import { ChartBody } from '../../charts/ChartFigure';
import { colourPlace } from '../../lib/colours';
import { formatMetric, formatTime, joinParts, plural } from '../../lib/format';
import { usePreferences, type Preferences } from '../../lib/preferences';
import { FactList } from '../../ui/Facts';
import { Panel } from '../../ui/layout';

type Readings = History['readings'];

const MINUTE = { name: 'min', ms: 60_000 };
const TIME_UNITS = [{ name: 'days', ms: 86_400_000 }, { name: 'h', ms: 3_600_000 }, MINUTE];

const VOLUME_UNITS = { binary: { name: 'TiB', scale: 2 ** 40 }, decimal: { name: 'TB', scale: 1e12 } };
/** Beside those that can get worse. The rest only count the drive's age. */
const CHARTED = ['written_bytes', 'temperature_c'];

const readingsOf = (readings: Readings, { name }: HealthValue) => readings.filter(({ values }) => name in values);

function describeChart(all: Readings, value: HealthValue, drive: number, units: Preferences['units']): Chart {
  const start = all[0]?.time ?? '';
  const elapsedMs = (time: string) => Date.parse(time) - Date.parse(start);
  const time = TIME_UNITS.find(({ ms }) => elapsedMs(all.at(-1)?.time ?? start) >= 3 * ms) ?? MINUTE;
  const unit = value.unit === 'B' ? VOLUME_UNITS[units] : { name: value.unit, scale: 1 };
  const readings = readingsOf(all, value);
  const starts = all.filter(({ run }, index) => run !== all[index - 1]?.run);
  return {
    id: value.name,
    section: 'health',
    type: 'series',
    title: value.title,
    subtitle: null,
    better: null,
    x: { title: `Since ${formatTime(start)}`, unit: time.name, log: false },
    y: { title: value.title, unit: unit.name, log: false },
    y2: null,
    categories: [],
    series: [
      {
        label: value.title,
        run: 0,
        result: null,
        colour: colourPlace(drive),
        style: 'line',
        axis: 'y',
        reference: false,
        comparable: true,
        note: null,
        texts: [],
        x: readings.map((reading) => elapsedMs(reading.time) / time.ms),
        y: readings.map(({ values }) => (values[value.name] ?? 0) / unit.scale),
      },
    ],
    bands: [],
    marks: starts.map((reading) => ({ title: `Run ${reading.run}`, x: elapsedMs(reading.time) / time.ms })),
  };
}

function describeSpan(readings: Readings, value: HealthValue): string {
  const own = readingsOf(readings, value);
  const [first, last] = [own[0], own.at(-1)].map((reading) => formatMetric(reading?.values[value.name], value.unit));
  return first === last ? `${last}` : `From ${first} to ${last}`;
}

function ValueChart({ readings, value, drive }: { readings: Readings; value: HealthValue; drive: number }) {
  const { units } = usePreferences();
  const chart = useMemo(() => describeChart(readings, value, drive, units), [readings, value, drive, units]);
  return (
    <figure class="chart panel" aria-label={value.title}>
      <figcaption>
        <div>
          <h3>{value.title}</h3>
          <p class="muted small">
            {joinParts(describeSpan(readings, value), value.worse && `${value.worse} is worse`)}
          </p>
        </div>
      </figcaption>
      <ChartBody chart={chart} />
    </figure>
  );
}

export function HealthHistory({ drive }: { drive: number }) {
  const { data } = useResource<History>(`/drives/${drive}/health`, { everyMs: 5000 });
  if (!data || data.readings.length === 0) return null;
  const { values, readings } = data;
  const hasChanged = (value: HealthValue) =>
    new Set(readingsOf(readings, value).map((reading) => reading.values[value.name])).size > 1;
  const charted = values.filter((value) => (value.worse !== null || CHARTED.includes(value.name)) && hasChanged(value));
  const listed = values.filter((value) => !charted.includes(value));
  const runs = new Set(readings.map(({ run }) => run)).size;
  return (
    <Panel title="Health over time" subtitle={`The drive's own counters, across ${plural(runs, 'run')}.`}>
      <div class="stack">
        {charted.length > 0 && (
          <div class="charts">
            {charted.map((value) => (
              <ValueChart key={value.name} readings={readings} value={value} drive={drive} />
            ))}
          </div>
        )}
        <div class="columns">
          <FactList entries={listed.map((value) => [value.title, describeSpan(readings, value)])} />
        </div>
      </div>
    </Panel>
  );
}
