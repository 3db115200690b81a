// How a file will be read, before anything is stored.
import { useMemo } from 'preact/hooks';
import type { Chart, ImportPreview, ImportTable } from '../../api/types';
import { ChartBody } from '../../charts/ChartFigure';
import {
  capitalise,
  formatDuration,
  formatSize,
  formatSpeed,
  joinParts,
  plural,
  speedUnit,
  withUnit,
} from '../../lib/format';
import { usePreferences, type Preferences } from '../../lib/preferences';
import { Callout } from '../../ui/states';
import { Table, TwoLines, type Column } from '../../ui/Table';
import { Sentences, Sheets } from './parts';

type Series = NonNullable<ImportPreview['series']>;
type PlannedRun = ImportPreview['runs'][number];
type PlannedResult = PlannedRun['results'][number];

export const columnTitle = (heading: string, index: number) => `${index + 1}${heading && `: ${heading}`}`;

function TableTop({ table }: { table: ImportTable }) {
  const roleOf = (number: number) =>
    joinParts(
      number === table.time_column && `time${table.time_unit ? ` in ${table.time_unit}` : ''}`,
      number === table.speed_column && `speed${table.unit ? ` in ${table.unit}` : ''}`,
    );
  const columns = table.headings.map((heading, index): Column<string[]> => {
    const role = roleOf(index + 1);
    return {
      title: `${columnTitle(heading, index)}${role && ` → ${role}`}`,
      kind: 'unbroken',
      cell: (cells) => <span class={role ? undefined : 'muted'}>{cells[index]}</span>,
    };
  });
  return (
    <div class="stack">
      <Table columns={columns} rows={table.rows} whole />
      <span class="muted small">The top of {plural(table.row_count, 'row')}.</span>
    </div>
  );
}

function describeChart(series: Series, units: Preferences['units']): Chart {
  const unit = speedUnit(units);
  const y = series.bytes_per_s.map((speed) => speed / unit.bytes);
  const plain = { run: 0, result: null, reference: false, comparable: true, note: null, texts: [] };
  return {
    id: 'preview',
    section: 'preview',
    type: 'series',
    title: 'Preview',
    subtitle: null,
    better: null,
    x: { title: 'Time', unit: 's', log: false },
    y: { title: 'Speed', unit: unit.name, log: false },
    y2: null,
    categories: [],
    series: [{ ...plain, label: 'Writes', colour: 0, style: 'line', axis: 'y', x: series.times_s, y }],
    bands: [],
    marks: [],
  };
}

function SeriesChart({ series }: { series: Series }) {
  const { units } = usePreferences();
  const chart = useMemo(() => describeChart(series, units), [series, units]);
  return (
    <div class="chart">
      <p>
        It writes {formatSize(series.written_bytes)} in {formatDuration(series.elapsed_s)}.
      </p>
      <ChartBody chart={chart} />
    </div>
  );
}

function describeFigures({ metrics, point, kind }: PlannedResult): string {
  const { iops, bytes_per_s: speed, value } = metrics;
  return joinParts(
    speed !== undefined && formatSpeed(speed, kind === 'crystal' ? 'decimal' : undefined),
    iops !== undefined && withUnit(iops, 'IOPS'),
    value !== undefined && withUnit(value, point.unit ?? ''),
  );
}

const RESULT_COLUMNS: Column<PlannedResult>[] = [
  { title: 'Test', cell: ({ title, reason }) => <TwoLines below={reason && capitalise(reason)}>{title}</TwoLines> },
  { title: 'Figures', kind: 'number', cell: describeFigures },
];

function describeFate({ drive, label, repeated, result_count: count }: PlannedRun): string {
  if (repeated) return `${label} has this file already, so nothing will be added.`;
  return `${plural(count, 'result')} for ${drive === null ? `a new imported drive, ${label}` : `drive ${drive}, ${label}`}.`;
}

export function Preview({ preview: { refusal, table, series, runs, sheets, notes } }: { preview: ImportPreview }) {
  const flags = runs.flatMap(({ results }) => results.flatMap((result) => result.flags.map(({ message }) => message)));
  return (
    <>
      {refusal && <Callout tone="warning">{capitalise(refusal)}</Callout>}
      {(table ?? series) && (
        <div class="halves">
          {table && <TableTop table={table} />}
          {series && <SeriesChart series={series} />}
        </div>
      )}
      {runs.map((run, index) => (
        <div key={index} class="stack">
          <p>{describeFate(run)}</p>
          {!series && <Table columns={RESULT_COLUMNS} rows={run.results} />}
        </div>
      ))}
      <Sheets sheets={sheets} />
      <Sentences tone="warning" sentences={flags} />
      <Sentences tone="info" sentences={notes} />
    </>
  );
}
