import { useState } from 'preact/hooks';
import { change, named } from '../../api/client';
import { useLiveDrive } from '../../api/live';
import { useList, useResource } from '../../api/resource';
import type { Facts, Kind, Run, TimelineItem } from '../../api/types';
import { capitalise, formatCapacity, formatSize, formatTime, joinParts } from '../../lib/format';
import { useQuery, withQuery } from '../../lib/router';
import { AcceptanceBadge, DriveName, Marks, nameOf, Notices, StateBadge } from '../../ui/badges';
import { Action, ForOperators } from '../../ui/controls';
import { FactList, factEntries, type Entry } from '../../ui/Facts';
import { Page, Panel, Tabs } from '../../ui/layout';
import { Callout, Loaded } from '../../ui/states';
import { toast } from '../../ui/Toasts';
import { describeWaiting } from '../lab/activity';
import { LivePanel } from '../lab/LiveChart';
import { AcknowledgeButton, DeleteButton, isActive, NoteButton, QueueControls, RepeatLink } from '../queue/actions';
import { ResolvedTests } from '../suites/ResolvedTests';
import { AcceptancePanel } from './Acceptance';
import { HealthPanel, WorsenedHealth } from './HealthPanel';
import { NameButton } from './NameButton';
import { Results } from './Results';
import { RunSummary } from './RunSummary';
import { TimelineStrip, TimelineTable } from './Timeline';

/** A longer list of results hides what they come to. */
const MOST_RESULTS_AT_A_GLANCE = 12;
const TABS = { summary: 'Summary', results: 'Results', method: 'Method', smart: 'SMART', bench: 'Bench and drive' };

function RunActions({ run }: { run: Run }) {
  const analyse = () => change('POST', `/runs/${run.id}/analyse`).then(() => toast('Analysed again from its samples.'));
  return (
    <>
      <ForOperators>
        <AcknowledgeButton run={run} />
        <NameButton run={run} />
        <NoteButton run={run} />
        {isActive(run) ? <QueueControls run={run} /> : <DeleteButton run={run} />}
        {!isActive(run) && run.target !== 'imported' && <Action act={analyse}>Analyse again</Action>}
        <RepeatLink run={run} />
      </ForOperators>
      <a class="button primary" href={`/compare?runs=${run.id}`}>
        Compare and export
      </a>
    </>
  );
}

/** Apart from the rest of the page, because it changes every second. */
function Now({ run }: { run: Run }) {
  const activity = useLiveDrive(run.drive)?.activity;
  if (activity?.run === run.id) return <LivePanel drive={run.drive} activity={activity} />;
  return run.waiting && <Callout tone="info">{describeWaiting(run.waiting)}</Callout>;
}

function FactsPanel({ title, known, facts }: { title: string; known: Entry[]; facts: Facts | null }) {
  const others = factEntries(facts).filter(([name]) => !known.some(([other]) => other === name));
  return (
    <Panel title={title} subtitle="As it was when the run started.">
      <FactList entries={[...known, ...others]} />
    </Panel>
  );
}

function BenchAndDrive({ run }: { run: Run }) {
  const drive: Entry[] = [
    ['Model', run.model],
    ['Serial', run.serial],
    ['Firmware', run.firmware],
    ['Capacity', formatCapacity(run.capacity_bytes)],
  ];
  return (
    <div class="halves">
      <FactsPanel title="Bench" known={[['Name', run.bench ?? 'None']]} facts={run.bench_facts} />
      <FactsPanel title="Drive" known={drive} facts={run.drive_facts} />
    </div>
  );
}

function RunBody({ run }: { run: Run }) {
  const asked = useQuery();
  // It stays as it was chosen, so that the page does not change under a reader when the run ends.
  const [isLong] = useState(
    !isActive(run) && run.target !== 'imported' && run.results.length > MOST_RESULTS_AT_A_GLANCE,
  );
  const tab = asked('tab') || (isLong && !asked('result') ? 'summary' : 'results');
  const timeline = useList<TimelineItem>(`/runs/${run.id}/timeline`, {
    follow: run.state === 'running' ? 'events' : 'changes',
    everyMs: 1500,
  });
  const kinds = useList<Kind>('/kinds', { follow: 'nothing' });
  const entries = timeline.data ?? [];
  const tabs = Object.entries(TABS).map(([id, title]) => ({ id, title, href: `/runs/${run.id}?tab=${id}` }));
  return (
    <>
      {run.error && <Callout tone={run.state === 'failed' ? 'bad' : 'neutral'}>{capitalise(run.error)}</Callout>}
      {run.note && <Callout tone="neutral">Note: {run.note}</Callout>}
      <Notices title="This run is nonstandard" notices={run.deviations} />
      {isActive(run) && <Now run={run} />}
      <Loaded resource={timeline}>{() => entries.length > 0 && <TimelineStrip entries={entries} />}</Loaded>
      {run.target !== 'imported' && <Tabs tabs={tabs} current={tab} />}
      {['summary', 'results'].includes(tab) && <AcceptancePanel run={run} />}
      {tab === 'summary' && <RunSummary run={run} />}
      {tab === 'results' && <WorsenedHealth health={run.health} />}
      {tab === 'results' && (
        <Loaded resource={kinds}>{(known) => <Results results={run.results} kinds={known} />}</Loaded>
      )}
      {tab === 'method' && entries.length > 0 && <TimelineTable entries={entries} />}
      {tab === 'method' && <ResolvedTests suite={run.resolved_suite} />}
      {tab === 'smart' && <HealthPanel health={run.health} />}
      {tab === 'bench' && <BenchAndDrive run={run} />}
    </>
  );
}

function describeWrites({ write_bytes: planned, written_bytes: written }: Run) {
  if (written > 0) return `wrote ${formatSize(written)}${planned ? `, of an estimated ${formatSize(planned)}` : ''}`;
  return !!planned && `estimated to write ${formatSize(planned)}`;
}

function SuiteOfRun({ run: { suite, suite_version: version, target } }: { run: Run }) {
  if (target === 'imported') return <span class="muted">{suite}</span>;
  return (
    <a class="muted" href={withQuery(named('/suites', suite), { version })}>
      {version ? `${suite}, version ${version}` : suite}
    </a>
  );
}

const describeRun = (run: Run) =>
  joinParts(
    `Run ${run.id}`,
    run.serial,
    run.bench && `on ${run.bench}`,
    `${run.target === 'imported' ? 'imported' : 'queued'} ${formatTime(run.created_at)}${run.submitter ? ` by ${run.submitter}` : ''}`,
    run.target !== 'imported' && run.ended_at && `ended ${formatTime(run.ended_at)}`,
    run.target !== 'imported' && describeWrites(run),
    run.acknowledged_by && `acknowledged by ${run.acknowledged_by}`,
  );

export function RunPage({ id }: { id: number }) {
  const resource = useResource<Run>(`/runs/${id}`);
  const run = resource.data;
  const heading = run && (
    <>
      <DriveName id={run.drive} name={nameOf(run)} href={`/drives/${run.drive}`} />
      <SuiteOfRun run={run} />
      <StateBadge state={run.state} />
      <AcceptanceBadge acceptance={run.acceptance} />
      <Marks target={run.target} deviations={run.deviations} />
    </>
  );
  return (
    <Page
      title={`Run ${id}`}
      parent={{ title: 'Runs', href: '/runs' }}
      heading={heading}
      subtitle={run && describeRun(run)}
      actions={run && <RunActions run={run} />}
    >
      <Loaded resource={resource}>{(loaded) => <RunBody run={loaded} />}</Loaded>
    </Page>
  );
}
