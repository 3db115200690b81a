// Runs as rows of a table, and the columns that other tables of runs share.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { RunSummary } from '../../api/types';
import { toggled } from '../../lib/collections';
import { formatCapacity, formatTime, joinParts, plural } from '../../lib/format';
import { AcceptanceBadge, DriveName, Marks, nameOf, StateBadge } from '../../ui/badges';
import { Panel } from '../../ui/layout';
import { PagedList } from '../../ui/PagedList';
import { Table, TwoLines, type Column } from '../../ui/Table';

export const RUN_COLUMN: Column<RunSummary> = {
  title: 'Run',
  cell: (run) => (
    <TwoLines below={run.note}>
      <a class="run-link unbroken" href={`/runs/${run.id}`}>
        #{run.id} {run.suite}
      </a>
      <Marks target={run.target} deviations={run.deviations} />
    </TwoLines>
  ),
};

export const DRIVE_COLUMN: Column<RunSummary> = {
  title: 'Drive',
  cell: (run) => (
    <TwoLines below={joinParts(run.serial, formatCapacity(run.capacity_bytes), run.firmware, run.bench)}>
      <DriveName id={run.drive} name={nameOf(run)} href={`/drives/${run.drive}`} />
    </TwoLines>
  ),
};

export const STATE_COLUMN: Column<RunSummary> = {
  title: 'State',
  cell: (run) => (
    <TwoLines below={run.error}>
      <StateBadge state={run.state} />
      <AcceptanceBadge acceptance={run.acceptance} />
    </TwoLines>
  ),
};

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

  { title: 'Queued', kind: 'optional number', cell: (run) => formatTime(run.created_at) },
  { title: 'Ended', kind: 'optional number', cell: (run) => formatTime(run.ended_at) },
];

export function RunList({ title, path, empty }: { title: string; path: string; empty: ComponentChildren }) {
  const [chosen, setChosen] = useState<number[]>([]);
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
