// Comparisons that are kept by name.
import { useState } from 'preact/hooks';
import { change, named } from '../../api/client';
import type { Comparison, SavedComparison } from '../../api/types';
import { useList } from '../../api/resource';
import { useIsOperator } from '../../api/session';
import { formatTime } from '../../lib/format';
import { preferences } from '../../lib/preferences';
import { navigate, withQuery } from '../../lib/router';
import { Badge } from '../../ui/badges';
import { Field } from '../../ui/controls';
import { deleteColumn } from '../../ui/deleteColumn';
import { DialogButton, textOf } from '../../ui/forms';
import { Panel } from '../../ui/layout';
import { Callout } from '../../ui/states';
import { Table, TwoLines, type Column } from '../../ui/Table';
import { toast } from '../../ui/Toasts';

const MODES = [
  {
    mode: 'latest',
    title: 'Follows the latest runs',
    meaning: "Shows each drive's newest finished run of the same suite.",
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
    cell: ({ name, title }) => (
      <TwoLines below={title && title !== name && name}>
        <a href={withQuery('/compare', { name })}>{title || name}</a>
      </TwoLines>
    ),
  },
  { title: 'Mode', cell: ({ mode }) => <ModeBadge mode={mode} /> },
  { title: 'Runs', kind: 'optional number', cell: ({ runs }) => runs.length },
  { title: 'Saved', kind: 'optional number', cell: ({ saved_at }) => formatTime(saved_at) },
];

export function SavedList() {
  const saved = useSavedComparisons();
  const isOperator = useIsOperator();
  if (saved.length === 0) return null;
  const remove = deleteColumn<SavedComparison>('/comparisons', 'Its runs are kept. Links to it stop working.');
  return (
    <Panel title="Saved comparisons" flush>
      <Table columns={[...COLUMNS, isOperator && remove]} rows={saved} keyOf={({ name }) => name} />
    </Panel>
  );
}

function NameField() {
  const [name, setName] = useState('');
  const taken = useSavedComparisons().find((saved) => saved.name === name.trim());
  return (
    <>
      <Field label="Name" hint="Part of its address, such as budget-2026.">
        <input name="name" required autocomplete="off" onInput={(event) => setName(event.currentTarget.value)} />
      </Field>
      {taken && (
        <Callout tone="warning">
          <label class="choice">
            <input type="checkbox" required /> Replace the {taken.mode === 'frozen' && 'frozen '}comparison of that name
          </label>
        </Callout>
      )}
    </>
  );
}

export function SaveButton({ comparison }: { comparison: Comparison }) {
  const save = async (form: FormData) => {
    const name = textOf(form, 'name');
    await change('PUT', named('/comparisons', name), {
      title: textOf(form, 'title') || undefined,
      mode: textOf(form, 'mode'),
      runs: comparison.runs.map(({ id }) => id),
      reference: comparison.reference ?? undefined,
      units: preferences.value.units,
    });
    toast(`Saved as ${name}.`);
    navigate(withQuery('/compare', { name }));
  };
  return (
    <DialogButton label="Save…" title="Save this comparison" verb="Save" submit={save}>
      <NameField />
      <Field label="Title (optional)">
        <input name="title" autocomplete="off" />
      </Field>
      {MODES.map(({ mode, title, meaning }) => (
        <label key={mode} class="choice">
          <input type="radio" name="mode" value={mode} defaultChecked={mode === 'latest'} />
          <span>
            {title}
            <span class="muted small block">{meaning}</span>
          </span>
        </label>
      ))}
    </DialogButton>
  );
}
