// An operator's own verdict or figure. The computed one is kept beside it.
import { useState } from 'preact/hooks';
import type { Kind, Result } from '../../api/types';
import { typedUnit, withUnit } from '../../lib/format';
import { Field } from '../../ui/controls';
import { saveEdit, useAsOpened } from '../../ui/edits';
import { factValue } from '../../ui/Facts';
import { DialogButton, textOf } from '../../ui/forms';
import { describeWord, type ShownMetric } from './result';

function describeCorrection(result: Result, name: string): string {
  const correction = result.corrections[name];
  return correction ? `${factValue(name, correction.value)} (${correction.note})` : 'Not corrected';
}

/** null takes a correction back. */
const correct = (seen: Result, name: string, value: string | number | null, form: FormData) =>
  saveEdit({
    path: `/results/${seen.id}`,
    body: { corrections: { [name]: value === null ? null : { value, note: textOf(form, 'note') } } },
    seen,
    fieldsOf: (result) => ({ Correction: describeCorrection(result, name) }),
  });

function Why({ result, name }: { result: Result; name: string }) {
  return (
    <Field label="Why" hint="Shown with the correction wherever it appears.">
      <input name="note" defaultValue={result.corrections?.[name]?.note ?? ''} autocomplete="off" />
    </Field>
  );
}

export function CorrectVerdict({ result: latest, verdict }: { result: Result; verdict: Kind['verdicts'][number] }) {
  const [result, onOpen] = useAsOpened(latest);
  const correction = result.corrections?.[verdict.name];
  const computed = (correction ? correction.computed : result.verdicts[verdict.name]) ?? 'undecided';
  const save = (form: FormData) => {
    const value = textOf(form, 'value');
    return correct(result, verdict.name, value === computed ? null : value, form);
  };
  const title = `Correct the verdict “${verdict.title}”`;
  return (
    <DialogButton label={`Correct “${verdict.title}”…`} title={title} verb="Save" onOpen={onOpen} submit={save}>
      <Field label="Verdict" hint="Choose the computed one to take a correction back.">
        <select name="value">
          {[...new Set([...verdict.words, 'undecided'])].map((word) => (
            <option key={word} value={word} selected={word === result.verdicts[verdict.name]}>
              {word === computed ? `${describeWord(verdict, word)} (computed)` : describeWord(verdict, word)}
            </option>
          ))}
        </select>
      </Field>
      <Why result={result} name={verdict.name} />
    </DialogButton>
  );
}

const unitOf = (metric: ShownMetric) => typedUnit(metric.unit, metric.system);

function FigureFields({ result, metric }: { result: Result; metric: ShownMetric }) {
  const unit = unitOf(metric);
  const correction = result.corrections?.[metric.name];
  const computed = correction ? correction.computed : result.metrics[metric.name];
  const found = typeof computed === 'number' ? withUnit(computed / unit.scale, unit.name) : 'nothing';
  return (
    <>
      <Field
        label={unit.name ? `Value in ${unit.name}` : 'Value'}
        hint={`Computed: ${found}. Leave it empty to take a correction back.`}
      >
        <input
          name="value"
          type="number"
          min="0"
          step="any"
          defaultValue={correction ? String(Number(correction.value) / unit.scale) : ''}
        />
      </Field>
      <Why result={result} name={metric.name} />
    </>
  );
}

export function CorrectFigure({ result: latest, metrics }: { result: Result; metrics: ShownMetric[] }) {
  const [result, onOpen] = useAsOpened(latest);
  const [chosen, setChosen] = useState<string>();
  const metric = metrics.find(({ name }) => name === chosen) ?? metrics[0];
  if (!metric) return null;
  const save = (form: FormData) => {
    const typed = textOf(form, 'value');
    return correct(result, metric.name, typed === '' ? null : Number(typed) * unitOf(metric).scale, form);
  };
  return (
    <DialogButton
      label="Correct a figure…"
      title={`Correct a figure of ${result.title}`}
      verb="Save"
      onOpen={onOpen}
      submit={save}
    >
      <Field label="Figure">
        <select value={metric.name} onChange={(event) => setChosen(event.currentTarget.value)}>
          {metrics.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </Field>
      <FigureFields key={metric.name} result={result} metric={metric} />
    </DialogButton>
  );
}
