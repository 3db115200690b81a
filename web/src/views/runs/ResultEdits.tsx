// An operator's say on a result.
import { change } from '../../api/client';
import type { Kind, Metric, Result } from '../../api/types';
import { Action, Field } from '../../ui/controls';
import { DialogButton, textOf } from '../../ui/forms';
import { CorrectFigure, CorrectVerdict } from './Corrections';

const edit = (result: Result, changes: object) => change('PATCH', `/results/${result.id}`, changes);

export function ResultEdits({ result, kind, metrics }: { result: Result; kind?: Kind; metrics: Metric[] }) {
  return (
    <>
      {kind?.verdicts.map((verdict) => (
        <CorrectVerdict key={verdict.name} result={result} verdict={verdict} />
      ))}
      <CorrectFigure result={result} metrics={metrics} />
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
