// An operator's say on a result.
import type { Kind, Result } from '../../api/types';
import { Action, Field } from '../../ui/controls';
import { DialogButton, textOf } from '../../ui/forms';
import { CorrectFigure, CorrectVerdict } from './Corrections';
import { editResult, metricsOf } from './result';

export function ResultEdits({ result, kind }: { result: Result; kind?: Kind }) {
  return (
    <>
      {kind?.verdicts.map((verdict) => (
        <CorrectVerdict key={verdict.name} result={result} verdict={verdict} />
      ))}
      <CorrectFigure result={result} metrics={kind?.metrics ?? metricsOf(result)} />
      <DialogButton
        label="Note…"
        title={`Note on ${result.title}`}
        verb="Save"
        submit={(form) => editResult(result, { note: textOf(form, 'note') })}
      >
        <Field label="Note">
          <textarea name="note" rows={3} defaultValue={result.note ?? ''} />
        </Field>
      </DialogButton>
      <Action act={() => editResult(result, { excluded: !result.excluded })}>
        {result.excluded ? 'Include in rankings' : 'Exclude from rankings'}
      </Action>
    </>
  );
}
