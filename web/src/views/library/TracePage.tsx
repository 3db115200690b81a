import { ask, named } from '../../api/client';
import { useList, useResource } from '../../api/resource';
import { useIsOperator } from '../../api/session';
import type { SuiteSummary, Trace } from '../../api/types';
import { formatDuration, formatNumber, formatSize, formatTime, plural } from '../../lib/format';
import { navigate, withQuery } from '../../lib/router';
import { ConfirmButton } from '../../ui/confirm';
import { Field } from '../../ui/controls';
import { saveEdit, useAsOpened } from '../../ui/edits';
import { FactList, type Entry } from '../../ui/Facts';
import { DialogButton, textOf } from '../../ui/forms';
import { Page, Panel, Stat } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { UsedBy } from '../../ui/UsedBy';

const FORMATS: Record<Trace['format'], string> = {
  'fio-iolog': 'fio iolog',
  blkparse: 'blkparse',
  'msr-cambridge': 'MSR Cambridge',
  'process-monitor': 'Process Monitor',
};

export function SuitesOfTrace({ name, lead }: { name: string; lead: string }) {
  const suites = useList<SuiteSummary>(withQuery('/suites', { trace: name }));
  const linkOf = (suite: SuiteSummary) => ({ title: suite.name, href: named('/suites', suite.name) });
  return (
    <Loaded resource={suites}>
      {(items) => <UsedBy links={items.map(linkOf)} lead={lead} none="No suite replays it." />}
    </Loaded>
  );
}

export const DeletionOfTrace = ({ name }: { name: string }) => (
  <SuitesOfTrace name={name} lead="These suites replay it, and could no longer be queued:" />
);

function TraceActions({ trace }: { trace: Trace }) {
  const path = named('/traces', trace.name);
  const [seen, onOpen] = useAsOpened(trace);
  const describe = (form: FormData) =>
    saveEdit({
      path,
      body: { description: textOf(form, 'description') },
      seen,
      fieldsOf: ({ description }) => ({ Description: description }),
    });
  const remove = () => ask('DELETE', path).then(() => navigate('/traces'));
  return (
    <>
      <DialogButton label="Edit…" title={`Describe ${trace.name}`} verb="Save" onOpen={onOpen} submit={describe}>
        <Field label="Description">
          <textarea name="description" rows={3} defaultValue={seen.description} />
        </Field>
      </DialogButton>
      <ConfirmButton label="Delete…" title={`Delete ${trace.name}?`} verb="Delete" danger act={remove}>
        <DeletionOfTrace name={trace.name} />
      </ConfirmButton>
    </>
  );
}

function factsOf(trace: Trace): Entry[] {
  const meanOf = (bytes: number, count: number) => count > 0 && formatSize(bytes / count, 'binary');
  return [
    ['Mean read', meanOf(trace.read_bytes, trace.reads)],
    ['Mean write', meanOf(trace.write_bytes, trace.writes)],
    ['Largest request', formatSize(trace.largest_bytes, 'binary')],
    ['Aligned to', formatSize(trace.alignment_bytes, 'binary')],
    [
      'Discards',
      trace.discards > 0 ? `${formatNumber(trace.discards)}, of ${formatSize(trace.discard_bytes)}` : 'None',
    ],
    ['Flushes', formatNumber(trace.flushes)],
    ['Addresses', `${formatSize(trace.first_byte)} to ${formatSize(trace.end_byte)}`],
    ['Files or devices', formatNumber(trace.files)],
    ['Read from', FORMATS[trace.format]],
    ['Saved', trace.saved_at && formatTime(trace.saved_at)],
    ['Stored size', formatSize(trace.stored_bytes)],
    ['SHA-256', <code class="anywhere">{trace.hash}</code>],
  ];
}

function TraceBody({ trace }: { trace: Trace }) {
  return (
    <>
      {trace.description && <p class="prose">{trace.description}</p>}
      <div class="stats">
        <Stat label="Requests" value={formatNumber(trace.requests)} />
        <Stat label="Reads" value={formatSize(trace.read_bytes)} note={plural(trace.reads, 'request')} />
        <Stat label="Writes" value={formatSize(trace.write_bytes)} note={plural(trace.writes, 'request')} />
        <Stat label="Lasted" value={formatDuration(trace.duration_ns / 1e9 || null)} note="as it was recorded" />
      </div>
      <div class="halves">
        <Panel title="Details">
          <FactList entries={factsOf(trace)} />
        </Panel>
        <Panel title="Suites">
          <SuitesOfTrace name={trace.name} lead="These suites replay it:" />
        </Panel>
      </div>
    </>
  );
}

export function TracePage({ name }: { name: string }) {
  const resource = useResource<Trace>(named('/traces', name), { everyMs: 5000 });
  const isOperator = useIsOperator();
  const trace = resource.data;
  return (
    <Page
      title={name}
      parent={{ title: 'Traces', href: '/traces' }}
      subtitle={trace?.built_in && 'Built in'}
      actions={trace && isOperator && !trace.built_in && <TraceActions trace={trace} />}
    >
      <Loaded resource={resource}>{(loaded) => <TraceBody trace={loaded} />}</Loaded>
    </Page>
  );
}
