// Preparations, pauses and measurements as they really ran, held against the plan.
import type { TimelineItem } from '../../api/types';
import { groupBy, sum } from '../../lib/collections';
import { formatDuration, formatSize, joinParts, plural, UNKNOWN } from '../../lib/format';
import { Badge, StateBadge } from '../../ui/badges';
import { Icon } from '../../ui/Icon';
import { Panel } from '../../ui/layout';
import { Table, TwoLines, type Column } from '../../ui/Table';
import { StepFacts } from './StepFacts';

type Phase = TimelineItem['phase'];

const PHASE_TITLES: Record<Phase, string> = { prepare: 'Preparation', pause: 'Pause', measure: 'Measurement' };

const lengthOf = ({ state, length_s, planned_s }: TimelineItem) =>
  state === 'running' ? Math.max(length_s, planned_s) : length_s;
const isCutShort = (pause: TimelineItem) => pause.length_s < pause.planned_s;
const isFinishedPause = (entry: TimelineItem) => entry.phase === 'pause' && entry.state === 'done';

function PauseVerdict({ entries }: { entries: TimelineItem[] }) {
  const pauses = entries.filter(isFinishedPause);
  if (pauses.length === 0) return null;
  const short = pauses.filter(isCutShort).length;
  const shortest = formatDuration(Math.min(...pauses.map((pause) => pause.length_s)));
  return (
    <span class={short ? 'row tight bad-text' : 'row tight good-text'}>
      <Icon name={short ? 'warning' : 'check'} />
      {short
        ? `${short} of ${plural(pauses.length, 'pause')} fell short of the plan`
        : `${plural(pauses.length, 'pause')} kept in full, the shortest ${shortest}`}
    </span>
  );
}

export function TimelineStrip({ entries }: { entries: TimelineItem[] }) {
  const phases = Object.entries(PHASE_TITLES) as [Phase, string][];
  const spent = (phase: Phase) =>
    sum(entries, (entry) => (entry.phase === phase && entry.state !== 'pending' ? entry.length_s : 0));
  return (
    <Panel title="Timeline" actions={<PauseVerdict entries={entries} />}>
      <div class="strip" role="img" aria-label="The run's phases in time. The Method tab has them as a table.">
        {entries.map((entry, index) => (
          <i
            key={index}
            class={`${entry.phase} ${entry.state}`}
            style={{ flexGrow: 1000 * lengthOf(entry) }}
            title={joinParts(
              entry.title,
              PHASE_TITLES[entry.phase],
              formatDuration(entry.length_s),
              entry.state,
              entry.error,
            )}
          />
        ))}
      </div>
      <div class="strip-legend small">
        {phases.map(([phase, title]) => (
          <span key={phase}>
            <i class={phase} /> {title} <span class="muted">{formatDuration(spent(phase))}</span>
          </span>
        ))}
        <span class="muted">{formatDuration(sum(entries, lengthOf))} in all, by the drive's clock</span>
      </div>
    </Panel>
  );
}

function describeSteps(entry: TimelineItem): string {
  const steps = entry.steps ?? [];
  const written = sum(steps, (step) => step.write_bytes ?? 0);
  const names = [...new Set(steps.map(({ name }) => name))];
  const shown = names.length > 6 ? plural(steps.length, 'step') : names.join(', ');
  return joinParts(shown, written > 0 && `${formatSize(written)} written`);
}

function PhaseCell({ entry }: { entry: TimelineItem }) {
  if (entry.state === 'pending') return <div class="muted">about {formatDuration(entry.planned_s)}</div>;
  return (
    <>
      <TwoLines below={entry.phase === 'pause' ? `at least ${formatDuration(entry.planned_s)}` : describeSteps(entry)}>
        {formatDuration(entry.length_s)}
        {isFinishedPause(entry) &&
          (isCutShort(entry) ? <Badge tone="bad">Short</Badge> : <Badge tone="good">Kept</Badge>)}
      </TwoLines>
      <StepFacts steps={entry.steps ?? []} />
    </>
  );
}

function phaseColumn(phase: Phase): Column<TimelineItem[]> {
  const cell = (attempt: TimelineItem[]) => {
    const entries = attempt.filter((entry) => entry.phase === phase);
    return entries.length === 0 ? UNKNOWN : entries.map((entry, index) => <PhaseCell key={index} entry={entry} />);
  };
  return { title: PHASE_TITLES[phase], kind: phase === 'pause' ? 'unbroken' : undefined, cell };
}

function AttemptState({ attempt }: { attempt: TimelineItem[] }) {
  const unfinished = attempt.find(({ state }) => state !== 'done');
  const isBetweenPhases = unfinished?.state === 'pending' && unfinished !== attempt[0];
  return (
    <TwoLines below={attempt.find(({ error }) => error)?.error}>
      <StateBadge state={isBetweenPhases ? 'running' : (unfinished?.state ?? 'done')} />
    </TwoLines>
  );
}

const COLUMNS: Column<TimelineItem[]>[] = [
  {
    title: 'Test',
    cell: ([first]) =>
      first && <TwoLines below={first.attempt > 1 && `Attempt ${first.attempt}`}>{first.title}</TwoLines>,
  },
  phaseColumn('prepare'),
  phaseColumn('pause'),
  phaseColumn('measure'),
  { title: 'State', cell: (attempt) => <AttemptState attempt={attempt} /> },
];

export function TimelineTable({ entries }: { entries: TimelineItem[] }) {
  const attempts = [...groupBy(entries, ({ trial, attempt }) => `${trial} ${attempt}`).values()];
  return (
    <Panel
      title="The method as it ran"
      subtitle="Every attempt at every test, with each pause held against the plan."
      flush
    >
      <Table columns={COLUMNS} rows={attempts} />
    </Panel>
  );
}
