import { useState } from 'preact/hooks';
import { API, change, messageOf } from '../../api/client';
import type { Import, Page as List, RunSummary } from '../../api/types';
import { capitalise, formatSize, formatTime, joinParts } from '../../lib/format';
import { withQuery } from '../../lib/router';
import { Field, ForOperators, Options, type Option } from '../../ui/controls';
import { Form, textOf } from '../../ui/forms';
import { Page, Panel } from '../../ui/layout';
import { PagedList } from '../../ui/PagedList';
import { Callout, Empty } from '../../ui/states';
import { Table, TwoLines, type Column } from '../../ui/Table';

interface Outcome {
  file: string;
  runs?: number[];
  problem?: string;
}

const KINDS: Option[] = [
  ['', 'Results or spec sheets'],
  ['linear-write', 'A series: linear write'],
  ['degradation', 'A series: degradation'],
];

const DECIMAL_MARKS: Option[] = [
  ['', 'As the file shows'],
  ['point', 'Point: 1,234.5'],
  ['comma', 'Comma: 1.234,5'],
];

const OPTIONS = ['model', 'kind', 'capacity', 'unit', 'block', 'decimal', 'encoding'];

const FORMAT_TITLES: Record<string, string> = {
  'fio-json': 'fio JSON',
  'fio-log': 'fio log',
  crystaldiskmark: 'CrystalDiskMark',
  series: 'Series',
  'outside-results': 'Outside results',
  'spec-sheets': 'Spec sheets',
};

function RunLinks({ runs }: { runs: number[] }) {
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

function TextOption({
  name,
  label,
  example,
  required,
}: {
  name: string;
  label: string;
  example: string;
  required?: boolean;
}) {
  return (
    <Field label={label}>
      <input name={name} required={required} placeholder={`such as ${example}`} autocomplete="off" />
    </Field>
  );
}

function MoreOptions({ isSeries }: { isSeries: boolean }) {
  return (
    <details class="more-options">
      <summary>If a file is ambiguous</summary>
      <div class="fields wide">
        <Field label="Decimal mark">
          <select name="decimal">
            <Options options={DECIMAL_MARKS} />
          </select>
        </Field>
        <TextOption name="encoding" label="Encoding" example="windows-1251" />
        {isSeries && <TextOption name="unit" label="Unit of the series" example="MB/s" />}
        {isSeries && <TextOption name="block" label="Block size" example="4KiB" />}
      </div>
    </details>
  );
}

const COLUMNS: Column<Import>[] = [
  {
    title: 'File',
    cell: (file) => (
      <TwoLines below={joinParts(FORMAT_TITLES[file.format] ?? file.format, formatSize(file.size_bytes))}>
        <span class="anywhere">{file.name ?? `Import ${file.id}`}</span>
      </TwoLines>
    ),
  },
  { title: 'Gave', cell: ({ runs }) => <RunLinks runs={runs} /> },
  {
    title: 'Imported',
    kind: 'optional',
    cell: (file) => <TwoLines below={file.submitter}>{formatTime(file.created_at)}</TwoLines>,
  },
  {
    title: 'Original',
    kind: 'actions',
    cell: ({ id }) => (
      <a class="button" href={`${API}/imports/${id}/original`} download>
        Original
      </a>
    ),
  },
];

async function importFile(file: File, form: FormData): Promise<Outcome> {
  const query = { name: file.name, ...Object.fromEntries(OPTIONS.map((key) => [key, textOf(form, key)])) };
  try {
    const { items } = await change<List<RunSummary>>('POST', withQuery('/imports', query), file);
    return { file: file.name, runs: items.map(({ id }) => id) };
  } catch (error) {
    return { file: file.name, problem: capitalise(messageOf(error)) };
  }
}

function Upload() {
  const [kind, setKind] = useState('');
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const submit = async (form: FormData) => {
    setOutcomes([]);
    for (const file of form.getAll('files') as File[]) {
      const outcome = await importFile(file, form);
      setOutcomes((earlier) => [...earlier, outcome]);
    }
  };
  return (
    <Panel
      title="Upload"
      subtitle="fio JSON or logs, CrystalDiskMark text, or a CSV of speeds, outside results or spec sheets. The same file twice adds nothing."
    >
      <Form verb="Import" submit={submit}>
        <div class="fields wide">
          <Field label="Files">
            <input name="files" type="file" multiple required />
          </Field>
          <Field label="Drive model" hint="Not needed for a CSV that names its drives.">
            <input name="model" autocomplete="off" />
          </Field>
          <Field label="The files hold">
            <select name="kind" value={kind} onChange={(event) => setKind(event.currentTarget.value)}>
              <Options options={KINDS} />
            </select>
          </Field>
          {kind && <TextOption name="capacity" label="Capacity of the drive" example="500GB" required />}
        </div>
        <MoreOptions isSeries={kind !== ''} />
        {outcomes.map(({ file, runs = [], problem }, index) => (
          <Callout
            key={index}
            tone={problem ? 'bad' : 'good'}
            title={`${file} was ${problem ? 'refused' : 'imported'}`}
          >
            {problem ?? <RunLinks runs={runs} />}
          </Callout>
        ))}
      </Form>
    </Panel>
  );
}

export function ImportsPage() {
  const empty = <Empty icon="upload" title="Nothing has been imported" />;
  return (
    <Page title="Imports" subtitle="Results from other programs, kept beside the lab's own and marked as imported.">
      <ForOperators>
        <Upload />
      </ForOperators>
      <Panel title="Imported files" flush>
        <PagedList<Import> path="/imports">
          {(items) => <Table columns={COLUMNS} rows={items} empty={empty} whole />}
        </PagedList>
      </Panel>
    </Page>
  );
}
