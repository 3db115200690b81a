import { useList } from '../../api/resource';
import { useIsOperator } from '../../api/session';
import type { RunSummary } from '../../api/types';
import { formatFinish, humanise, UNKNOWN } from '../../lib/format';
import { Page, Panel, Progress } from '../../ui/layout';
import { Empty, Loaded } from '../../ui/states';
import { Table, TwoLines, type Column } from '../../ui/Table';
import { describeProgress, describeWaiting } from '../lab/activity';
import { DRIVE_COLUMN, RUN_COLUMN, STATE_COLUMN } from '../runs/RunList';
import { QueueButton, QueueControls } from './actions';
import { MoveButtons, waitingAmong } from './MoveButtons';

const UNDER_WAY: Column<RunSummary>[] = [
  RUN_COLUMN,
  DRIVE_COLUMN,
  STATE_COLUMN,
  {
    title: 'Now',
    cell: ({ current, waiting }) => (
      <TwoLines below={waiting ? describeWaiting(waiting) : humanise(current?.step ?? '')}>{current?.title}</TwoLines>
    ),
  },
  {
    title: 'Progress',
    sort: (run) => run.progress,
    cell: (run) => (
      <TwoLines below={describeProgress(run)}>
        <Progress share={run.progress ?? 0} label={`Progress of run ${run.id}`} />
      </TwoLines>
    ),
  },
];

/** Their order is that of the queue, so they cannot be sorted. */
const WAITING: Column<RunSummary>[] = [
  ...[RUN_COLUMN, DRIVE_COLUMN, STATE_COLUMN].map((column) => ({ ...column, sort: undefined })),
  { title: 'Why it waits', cell: ({ waiting }) => waiting && describeWaiting(waiting) },
  {
    title: 'Should end',
    kind: 'optional number',
    cell: ({ remaining_s }) => (remaining_s == null ? UNKNOWN : formatFinish(remaining_s)),
  },
];

function Queue({ runs }: { runs: RunSummary[] }) {
  const isOperator = useIsOperator();
  const started = runs.filter((run) => run.started_at).sort((a, b) => a.id - b.id);
  const waiting = waitingAmong(runs);
  const controls: Column<RunSummary> = {
    title: 'Actions',
    kind: 'actions',
    cell: (run, index) => (
      <div class="row tight end">
        {!run.started_at && <MoveButtons queue={waiting} place={index} />}
        <QueueControls run={run} />
      </div>
    ),
  };
  if (runs.length === 0)
    return (
      <Empty icon="queue" title="The queue is empty">
        Runs that have ended are under <a href="/runs">Runs</a>.
      </Empty>
    );
  return (
    <>
      {started.length > 0 && (
        <Panel title="Under way" flush>
          <Table columns={[...UNDER_WAY, isOperator && controls]} stacks rows={started} keyOf={({ id }) => id} />
        </Panel>
      )}
      {waiting.length > 0 && (
        <Panel title="Waiting" subtitle="First in line first. Each starts once its drive and a slot are free." flush>
          <Table columns={[...WAITING, isOperator && controls]} stacks rows={waiting} keyOf={({ id }) => id} />
        </Panel>
      )}
    </>
  );
}

export function QueuePage() {
  const runs = useList<RunSummary>('/runs?state=active', { follow: 'events' });
  return (
    <Page title="Queue" actions={<QueueButton />}>
      <Loaded resource={runs}>{(items) => <Queue runs={items} />}</Loaded>
    </Page>
  );
}
