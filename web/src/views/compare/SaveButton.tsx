// Saves all that a comparison's page shows, under a name.
import { useState } from 'preact/hooks';
import { change, named } from '../../api/client';
import type { Comparison, ComparisonSettings, SavedComparison } from '../../api/types';
import { formatTime, joinParts } from '../../lib/format';
import { navigate, withQuery, type Query } from '../../lib/router';
import { Field } from '../../ui/controls';
import { saveEdit, useAsOpened } from '../../ui/edits';
import { DialogButton, nameIn, textOf } from '../../ui/forms';
import { FieldError } from '../../ui/refusals';
import { selectionOf } from '../../ui/SelectionFilters';
import { Callout } from '../../ui/states';
import { toast } from '../../ui/Toasts';
import { MODES, useSavedComparisons } from './saved';

interface Shown {
  comparison: Comparison;
  query: Query;
  /** What the page was opened from, if anything. */
  saved?: SavedComparison;
}

function NameField({ saved, others }: { saved?: SavedComparison; others: SavedComparison[] }) {
  const [name, setName] = useState(saved?.name ?? '');
  const taken = others.find((other) => other.name === name.trim() && other.name !== saved?.name);
  return (
    <>
      <Field label="Name" hint={saved ? 'Another name makes a copy.' : 'Part of its address, such as budget-2026.'}>
        <input
          name="name"
          required
          autocomplete="off"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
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

function ModeFields({ saved }: { saved?: SavedComparison }) {
  const [chosen, setChosen] = useState<string>(saved?.mode ?? 'latest');
  const wasFrozen = saved?.mode === 'frozen';
  return (
    <>
      {MODES.map(({ mode, title, meaning }) => (
        <label key={mode} class="choice">
          <input type="radio" name="mode" value={mode} checked={mode === chosen} onChange={() => setChosen(mode)} />
          <span>
            {title}
            <span class="muted small block">{meaning}</span>
          </span>
        </label>
      ))}
      {wasFrozen && chosen === 'frozen' && (
        <label class="choice">
          <input type="checkbox" name="refresh" /> Take today's figures and labels in the place of the frozen ones
        </label>
      )}
      {wasFrozen && chosen !== 'frozen' && (
        <Callout tone="warning">Under the same name, this gives up the frozen figures for good.</Callout>
      )}
    </>
  );
}

function SectionFields({ comparison, saved }: Shown) {
  const isChosen = (id: string) => !saved?.sections.length || saved.sections.includes(id);
  return (
    <details class="more-options">
      <summary>Sections</summary>
      <div class="fields tight">
        {comparison.sections.map(({ id, title }) => (
          <label key={id} class="choice">
            <input type="checkbox" name="sections" value={id} defaultChecked={isChosen(id)} /> {title}
          </label>
        ))}
      </div>
    </details>
  );
}

/** Empty unless the runs were chosen by what they have in common. */
function selectionIn(query: Query) {
  const chosen = Object.entries(selectionOf((key) => String(query[key] ?? ''))).filter(([, value]) => value);
  return chosen.length > 0 ? { ...Object.fromEntries(chosen), ...(query.all && { all: 'true' }) } : undefined;
}

function settingsOf(form: FormData, { comparison, query, saved }: Shown): ComparisonSettings {
  const sections = form.getAll('sections') as string[];
  if (sections.length === 0) throw new FieldError('sections', 'Choose at least one section.');
  return {
    title: textOf(form, 'title') || null,
    mode: textOf(form, 'mode') as SavedComparison['mode'],
    runs: comparison.runs.flatMap((run) => run.runs),
    selection: saved ? saved.selection : selectionIn(query),
    reference: comparison.reference,
    group: comparison.group,
    weights: String(query.weights ?? '') || saved?.weights,
    form: saved?.form,
    sections: sections.length === comparison.sections.length ? [] : sections,
    units: comparison.units,
    from: saved?.name,
    refresh: form.has('refresh') || !saved,
  };
}

const describeSave = (saved: SavedComparison) => ({
  Saved: joinParts(saved.title, saved.mode, formatTime(saved.saved_at), `revision ${saved.id}`),
});

export function SaveButton({ isOutdated, ...latest }: Shown & { isOutdated: boolean }) {
  const [{ others, ...shown }, onOpen] = useAsOpened({ ...latest, others: useSavedComparisons() });
  const save = async (form: FormData) => {
    const name = nameIn(form);
    const path = named('/comparisons', name);
    const body = settingsOf(form, shown);
    const seen = name === shown.saved?.name ? shown.saved : others.find((other) => other.name === name);
    if (seen) await saveEdit({ method: 'PUT', path, body, seen, fieldsOf: describeSave });
    else await change('PUT', path, body, { headers: { 'If-None-Match': '*' } });
    toast(`Saved as ${name}.`);
    navigate(withQuery('/compare', { name, units: body.units }));
  };
  return (
    <DialogButton
      label="Save…"
      title="Save this comparison"
      verb="Save"
      unavailable={isOutdated}
      onOpen={onOpen}
      submit={save}
    >
      <NameField saved={shown.saved} others={others} />
      <Field label="Title (optional)">
        <input name="title" autocomplete="off" defaultValue={String(shown.query.title || (shown.saved?.title ?? ''))} />
      </Field>
      <ModeFields saved={shown.saved} />
      <SectionFields {...shown} />
    </DialogButton>
  );
}
