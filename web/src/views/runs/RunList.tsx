// Runs as rows of a table, and the columns that other tables of runs share.
import type { ComponentChildren } from 'preact';
import type { RunSummary } from '../../api/types';
import { toggled } from '../../lib/collections';
import { formatCapacity, formatTime, joinParts, plural } from '../../lib/format';
import { changeQuery, parseIds, useQuery } from '../../lib/router';
import { AcceptanceBadge, DriveName, Marks, nameOf, StateBadge } from '../../ui/badges';
import { Panel } from '../../ui/layout';
import { PagedList } from '../../ui/PagedList';
import { figureColumn, Table, TwoLines, type Column } from '../../ui/Table';

export const RUN_COLUMN: Column<RunSummary> = {
  title: 'Run',
  sort: (run) => run.id,
  cell: (run) => (
    <TwoLines below={run.note}>
      <a class="run-link unbroken" href={`/runs/${run.id}`}>
        #{run.id} {run.suite}
      </a>
      {run.suite_version && <span class="muted small">version {run.suite_version}</span>}
      <Marks target={run.target} deviations={run.deviations} />
    </TwoLines>
  ),
};

export const DRIVE_COLUMN: Column<RunSummary> = {
  title: 'Drive',
  sort: nameOf,
  cell: (run) => (
    <TwoLines below={joinParts(run.serial, formatCapacity(run.capacity_bytes), run.firmware, run.bench)}>
      <DriveName id={run.drive} name={nameOf(run)} href={`/drives/${run.drive}`} />
    </TwoLines>
  ),
};

export const STATE_COLUMN: Column<RunSummary> = {
  title: 'State',
  sort: (run) => joinParts(run.state, run.acceptance),
  cell: (run) => (
    <TwoLines below={run.error}>
      <StateBadge state={run.state} />
      <AcceptanceBadge acceptance={run.acceptance} />
    </TwoLines>
  ),
};

export const ENDED_COLUMN = figureColumn('Ended', (run: RunSummary) => run.ended_at, formatTime, 'optional number');

export function choiceColumn(chosen: number[], choose: (ids: number[]) => void): Column<RunSummary> {
  return {
    title: 'Chosen',
    kind: 'check',
    cell: (run) => (
      <input
        type="checkbox"
        aria-label={`Choose run ${run.id}`}
        checked={chosen.includes(run.id)}
        onChange={() => choose(toggled(chosen, run.id))}
      />
    ),
  };
}

const COLUMNS: Column<RunSummary>[] = [
  RUN_COLUMN,
  DRIVE_COLUMN,
  STATE_COLUMN,
  figureColumn('Queued', (run) => run.created_at, formatTime, 'optional number'),
  ENDED_COLUMN,
];

export function RunList({ title, path, empty }: { title: string; path: string; empty: ComponentChildren }) {
  const chosen = parseIds(useQuery()('chosen'));
  const setChosen = (ids: number[]) => changeQuery({ chosen: ids.join() });
  const compare =
    chosen.length > 0 ? (
      <a class="button primary" href={`/compare?runs=${chosen.join()}`}>
        Compare {plural(chosen.length, 'run')}
      </a>
    ) : (
      <button disabled title="Tick the runs to compare">
        Compare
      </button>
    );
  const columns = [choiceColumn(chosen, setChosen), ...COLUMNS];
  return (
    <Panel title={title} actions={compare} flush>
      <PagedList<RunSummary> path={path}>
        {(runs) => <Table columns={columns} rows={runs} keyOf={({ id }) => id} empty={empty} whole stacks />}
      </PagedList>
    </Panel>
  );
}
