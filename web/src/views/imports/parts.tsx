// What the preview of an import and its outcome share.
import type { ImportedSheet, ImportFormat } from '../../api/types';
import { humanise, plural } from '../../lib/format';
import { Badge } from '../../ui/badges';
import { Callout, type Tone } from '../../ui/states';
import { Table, type Column } from '../../ui/Table';
import { describeSpec, SPEC_FIELDS } from '../drives/spec';

export const FORMAT_TITLES: Record<ImportFormat, string> = {
  'fio-json': 'fio JSON',
  'fio-text': 'fio text',
  'fio-log': 'fio log',
  crystaldiskmark: 'CrystalDiskMark',
  kdiskmark: 'KDiskMark',
  iometer: 'Iometer',
  series: 'Series',
  'outside-results': 'Outside results',
  'spec-sheets': 'Spec sheets',
};

export function RunLinks({ runs }: { runs: number[] }) {
  if (runs.length === 0) return <a href="/drives">Spec sheets</a>;
  return (
    <>
      {runs.map((id, index) => [
        index > 0 && ', ',
        <a class="unbroken" href={`/runs/${id}`}>
          Run {id}
        </a>,
      ])}
    </>
  );
}

export function Sentences({ tone, sentences }: { tone: Tone; sentences: string[] }) {
  if (sentences.length === 0) return null;
  return (
    <Callout tone={tone}>
      {[...new Set(sentences)].map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
    </Callout>
  );
}

const OUTCOMES: Record<ImportedSheet['outcome'], [Tone, string]> = {
  changed: ['good', 'Changed'],
  unchanged: ['neutral', 'Same as before'],
  unmatched: ['warning', 'No such drive'],
  created: ['info', 'New drive'],
};

function describeChange({ key, from, to }: ImportedSheet['drives'][number]['changes'][number]): string {
  const field = SPEC_FIELDS.find((candidate) => candidate.key === key);
  const describe = (value: typeof to) => (field ? describeSpec(field, value) : String(value)) || 'none';
  return `${field?.title ?? humanise(key)}: ${from === null ? '' : `${describe(from)} → `}${describe(to)}`;
}

const SHEET_COLUMNS: Column<ImportedSheet>[] = [
  { title: 'Line', kind: 'number', cell: ({ line }) => line },
  { title: 'Name', cell: ({ name }) => <span class="anywhere">{name}</span> },
  { title: 'Outcome', cell: ({ outcome }) => <Badge tone={OUTCOMES[outcome][0]}>{OUTCOMES[outcome][1]}</Badge> },
  {
    title: 'Drives and changes',
    cell: ({ drives }) =>
      drives.map(({ id, label, changes }) => (
        <div key={id}>
          <a href={`/drives/${id}`}>{label}</a>{' '}
          <span class="muted small anywhere">{changes.map(describeChange).join('; ')}</span>
        </div>
      )),
  },
];

export function Sheets({ sheets }: { sheets: ImportedSheet[] }) {
  if (sheets.length === 0) return null;
  const unmatched = sheets.filter(({ outcome }) => outcome === 'unmatched').length;
  return (
    <>
      {unmatched > 0 && (
        <Callout tone="warning">
          No drive has the model, label or serial of {plural(unmatched, 'row')} out of {sheets.length}.
        </Callout>
      )}
      <Table columns={SHEET_COLUMNS} rows={sheets} />
    </>
  );
}
