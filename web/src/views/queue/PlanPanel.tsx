// The plan of a dry run, and the confirmation that queues exactly the drives that it names.
import { useState } from 'preact/hooks';
import { ask } from '../../api/client';
import type { Page, Plan, PlannedTrial, RunSummary } from '../../api/types';
import { sum } from '../../lib/collections';
import { formatDuration, formatEstimate, formatNumber, formatSize, joinParts, plural } from '../../lib/format';
import { navigate } from '../../lib/router';
import { DriveName, Marks, nameOf, Notices } from '../../ui/badges';
import { Check, Field, Select } from '../../ui/controls';
import { useAsOpened } from '../../ui/edits';
import { DialogButton, textOf } from '../../ui/forms';
import { Panel } from '../../ui/layout';
import { Callout } from '../../ui/states';
import { figureColumn, Table, TwoLines, type Column } from '../../ui/Table';
import { toast } from '../../ui/Toasts';
import type { OrderOptions } from './OrderOptions';
import { ChangedSuite, SkippedTrials } from './PlanNotices';

const ERASED: Column<Plan>[] = [
  {
    title: 'Drive to be erased',
    cell: (plan) => (
      <TwoLines below={joinParts(nameOf(plan) !== plan.model && plan.model, plan.serial && `serial ${plan.serial}`)}>
        <DriveName id={plan.drive} name={nameOf(plan)} />
        <Marks target={plan.target} />
      </TwoLines>
    ),
  },
  { title: 'Place', cell: (plan) => <TwoLines below={plan.path}>{plan.bench}</TwoLines> },
];

const NO_END = 'until it dies';
const orEndless = (format: (value: number) => string) => (value: number) => (value < Infinity ? format(value) : NO_END);
const estimateOf = ({ open_ended: isOpen }: { open_ended: boolean }, value: number) => (isOpen ? Infinity : value);

const COSTS: Column<Plan>[] = [
  figureColumn('Takes about', (plan) => estimateOf(plan, plan.expected_s), orEndless(formatEstimate)),
  figureColumn('Writes about', (plan) => estimateOf(plan, plan.write_bytes), orEndless(formatSize)),
  {
    title: 'Of its rated TBW',
    kind: 'number',
    sort: (plan) => plan.tbw_percent,
    cell: ({ tbw_percent: percent, drive, open_ended: isOpen }) => {
      if (percent == null) return <a href={`/drives/${drive}`}>not stated</a>;
      return isOpen ? NO_END : `${formatNumber(percent)}%`;
    },
  },
];

const BASIS: Column<Plan> = {
  title: 'Basis',
  cell: ({ estimate }) => <span class="muted small">{estimate.message}</span>,
};

function describeJobs({ jobs }: PlannedTrial): string {
  return jobs
    .flatMap((job) => [
      ...(job.pause_s > 0 ? [`pause ${formatDuration(job.pause_s)}`] : []),
      ...new Set(job.steps.map(({ name }) => name)),
      ...(job.cycles ? ['and again'] : []),
    ])
    .join(' → ');
}

const TRIALS: Column<PlannedTrial>[] = [
  { title: 'Test', cell: (trial) => trial.title },
  {
    title: 'Steps',
    cell: (trial) => <span class="muted">{trial.skipped ? `Skipped: ${trial.skipped}` : describeJobs(trial)}</span>,
  },
  figureColumn(
    'Takes',
    ({ jobs }) => sum(jobs, (job) => estimateOf(job, job.pause_s + job.expected_s)),
    orEndless(formatEstimate),
  ),
  figureColumn('Writes', ({ jobs }) => sum(jobs, (job) => estimateOf(job, job.write_bytes)), orEndless(formatSize)),
];

function Trials({ plans }: { plans: Plan[] }) {
  const [drive, setDrive] = useState(String(plans[0]?.drive));
  const trials = plans.find((plan) => String(plan.drive) === drive)?.trials ?? [];
  const skipped = trials.filter((trial) => trial.skipped).length;
  return (
    <details class="fold">
      <summary>
        {joinParts(`Step by step: ${plural(trials.length, 'trial')}`, skipped > 0 && `${skipped} skipped`)}
      </summary>
      {plans.length > 1 && (
        <Select
          label="Drive whose plan is shown"
          options={plans.map((plan) => [String(plan.drive), joinParts(nameOf(plan), plan.serial)])}
          value={drive}
          onChange={setDrive}
        />
      )}
      <Table columns={TRIALS} rows={trials} stacks />
    </details>
  );
}

function WearWarning({ plans }: { plans: Plan[] }) {
  const warning = plans.find((plan) => plan.warning)?.warning;
  return warning ? <Callout tone="bad">{warning}</Callout> : null;
}

/** randomUUID needs HTTPS, which a lab's network often lacks. */
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

function Confirmation({
  suite,
  options,
  plans: latest,
  replan,
  nonstandard,
  isAllowed,
}: PlanProps & { nonstandard: boolean; isAllowed: boolean }) {
  // The same key on a second try, so that a lost answer does not queue the runs twice.
  const [key] = useState(randomKey);
  const [plans, onOpen] = useAsOpened(latest);
  const drives = plural(plans.length, 'drive');
  const submit = async (form: FormData) => {
    const order = {
      suite,
      suite_version: plans[0]?.suite_version,
      ...options,
      drives: plans.map((plan) => plan.drive),
      nonstandard,
      hold: form.has('hold'),
      note: textOf(form, 'note') || undefined,
    };
    const queueing = ask<Page<RunSummary>>('POST', '/runs', order, { headers: { 'Idempotency-Key': key } });
    // The page behind the dialog then shows what has changed.
    queueing.catch(replan);
    const { items } = await queueing;
    toast(`Queued ${plural(items.length, 'run')}.`);
    navigate(items.length === 1 ? `/runs/${items[0]?.id}` : '/queue');
  };
  return (
    <DialogButton
      label={`Queue ${plural(plans.length, 'run')}…`}
      class="primary"
      unavailable={!isAllowed}
      title={`Erase ${drives} and run ${suite}?`}
      verb={`Erase ${drives} and queue`}
      danger
      onOpen={onOpen}
      submit={submit}
    >
      <Callout tone="warning">
        All data on {plans.length === 1 ? 'this drive' : 'these drives'} will be destroyed.
      </Callout>
      <Table columns={ERASED} rows={plans} whole />
      <WearWarning plans={plans} />
      {plans.some((plan) => plan.open_ended) ? (
        <label class="choice">
          <input type="checkbox" name="destroy" required /> I want to destroy{' '}
          {plans.length === 1 ? 'this drive' : `these ${drives}`}
        </label>
      ) : (
        <p>
          The {plans.length === 1 ? 'run' : 'longest run'} takes about{' '}
          {formatEstimate(Math.max(...plans.map((plan) => plan.expected_s)))}, and about{' '}
          {formatSize(sum(plans, (plan) => plan.write_bytes))} will be written in all.
        </p>
      )}
      <SkippedTrials plans={plans} />
      <Field label="Note (optional)">
        <input name="note" autocomplete="off" />
      </Field>
      <label class="choice">
        <input type="checkbox" name="hold" /> Hold until I resume
      </label>
    </DialogButton>
  );
}

interface PlanProps {
  suite: string;
  options: OrderOptions;
  plans: Plan[];
  replan: () => void;
}

export function PlanPanel({ suite, options, plans, replan }: PlanProps) {
  const [isAccepted, setAccepted] = useState(false);
  const nonstandard = plans.some((plan) => !plan.standard);
  return (
    <Panel title="3. Plan" subtitle="Times and volumes are estimates, without the wait in the queue." flush>
      <Table columns={[...ERASED, ...COSTS, BASIS]} rows={plans} whole stacks />
      <Trials plans={plans} />
      <div class="panel-body stack">
        <WearWarning plans={plans} />
        <ChangedSuite suite={suite} version={plans[0]?.suite_version ?? 0} />
        <SkippedTrials plans={plans} />
        <Notices title="This suite is below the lab's policy" notices={plans.flatMap((plan) => plan.deviations)} />
        <div class="row end">
          {nonstandard && (
            <Check checked={isAccepted} onChange={setAccepted}>
              Run it anyway, with its results marked as nonstandard
            </Check>
          )}
          <Confirmation
            suite={suite}
            options={options}
            plans={plans}
            replan={replan}
            nonstandard={nonstandard}
            isAllowed={!nonstandard || isAccepted}
          />
        </div>
      </div>
    </Panel>
  );
}
