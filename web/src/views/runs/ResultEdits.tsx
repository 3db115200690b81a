// An operator's say on a result. The computed values are never lost.
import { change } from '../../api/client';
import type { Kind, Result } from '../../api/types';
import { Action, Field } from '../../ui/controls';
import { DialogButton, textOf } from '../../ui/forms';

const edit = (result: Result, changes: object) => change('PATCH', `/results/${result.id}`, changes);

function CorrectButton({ result, verdict }: { result: Result; verdict: Kind['verdicts'][number] }) {
  const correction = result.corrections?.[verdict.name];
  const computed = (correction ? correction.computed : result.verdicts[verdict.name]) ?? 'undecided';
  const save = (form: FormData) => {
    const value = textOf(form, 'value');
    return edit(result, {
      corrections: { [verdict.name]: value === computed ? null : { value, note: textOf(form, 'note') } },
    });
  };
  const title = `Correct the verdict “${verdict.title}”`;
  return (
    <DialogButton label={`Correct “${verdict.title}”…`} title={title} verb="Save" submit={save}>
      <Field label="Verdict" hint="Choose the computed one to take a correction back.">
        <select name="value">
          {[...new Set([...verdict.words, 'undecided'])].map((word) => (
            <option key={word} value={word} selected={word === result.verdicts[verdict.name]}>
              {word === computed ? `${word} (computed)` : word}
            </option>
          ))}
        </select>
      </Field>
      <Field label="Why" hint="Shown with the verdict wherever it appears.">
        <input name="note" defaultValue={correction?.note ?? ''} autocomplete="off" />
      </Field>
    </DialogButton>
  );
}

export function ResultEdits({ result, kind }: { result: Result; kind?: Kind }) {
  return (
    <>
      {kind?.verdicts.map((verdict) => (
        <CorrectButton key={verdict.name} result={result} verdict={verdict} />
      ))}
      <DialogButton
        label="Note…"
        title={`Note on ${result.title}`}
        verb="Save"
        submit={(form) => edit(result, { note: textOf(form, 'note') })}
      >
        <Field label="Note">
          <textarea name="note" rows={3} defaultValue={result.note ?? ''} />
        </Field>
      </DialogButton>
      <Action act={() => edit(result, { excluded: !result.excluded })}>
        {result.excluded ? 'Include in rankings' : 'Exclude from rankings'}
      </Action>
    </>
  );
}
