// Comparisons that are kept by name.
import type { SavedComparison } from '../../api/types';
import { useList } from '../../api/resource';
import { useIsOperator } from '../../api/session';
import { formatTime } from '../../lib/format';
import { withQuery } from '../../lib/router';
import { Badge } from '../../ui/badges';
import { deleteColumn } from '../../ui/deleteColumn';
import { Panel } from '../../ui/layout';
import { figureColumn, Table, TwoLines, type Column } from '../../ui/Table';

export const MODES = [
  {
    mode: 'latest',
    title: 'Follows the latest runs',
    meaning: 'Shows these runs until a drive finishes the same suite again.',
  },
  {
    mode: 'frozen',
    title: 'Frozen',
    meaning: 'Keeps these runs and figures as they are now, for a published article.',
  },
];

export const useSavedComparisons = () => useList<SavedComparison>('/comparisons', { everyMs: 5000 }).data ?? [];

export function ModeBadge({ mode }: { mode: SavedComparison['mode'] }) {
  const { title, meaning } = MODES.find((other) => other.mode === mode) ?? {};
  return (
    <Badge tone={mode === 'frozen' ? 'info' : 'neutral'} title={meaning}>
      {title}
    </Badge>
  );
}

const COLUMNS: Column<SavedComparison>[] = [
  {
    title: 'Comparison',
    sort: ({ name, title }) => title || name,
    cell: ({ name, title }) => (
      <TwoLines below={title && title !== name && name}>
        <a href={withQuery('/compare', { name })}>{title || name}</a>
      </TwoLines>
    ),
  },
  { title: 'Mode', sort: ({ mode }) => mode, cell: ({ mode }) => <ModeBadge mode={mode} /> },
  figureColumn('Runs', ({ runs }) => runs.length, String, 'optional number'),
  figureColumn('Saved', (saved) => saved.saved_at, formatTime, 'optional number'),
];

export function SavedList() {
  const saved = useSavedComparisons();
  const isOperator = useIsOperator();
  if (saved.length === 0) return null;
  const remove = deleteColumn<SavedComparison>('/comparisons', ({ mode }) => (
    <p>Its runs are kept. Links to it stop working{mode === 'frozen' && ', and the figures that it froze are lost'}.</p>
  ));
  return (
    <Panel title="Saved comparisons" flush>
      <Table columns={[...COLUMNS, isOperator && remove]} rows={saved} keyOf={({ name }) => name} />
    </Panel>
  );
}
