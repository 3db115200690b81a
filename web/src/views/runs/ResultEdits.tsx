// An operator's say on a result.
import type { Kind, Result } from '../../api/types';
import { Action, Field } from '../../ui/controls';
import { saveEdit, useAsOpened } from '../../ui/edits';
import { DialogButton, textOf } from '../../ui/forms';
import { CorrectFigure, CorrectVerdict } from './Corrections';
import { editResult, possibleMetricsOf } from './result';

export function ResultEdits({ result, kind }: { result: Result; kind?: Kind }) {
  const [seen, onOpen] = useAsOpened(result);
  const saveNote = (form: FormData) =>
    saveEdit({
      path: `/results/${result.id}`,
      body: { note: textOf(form, 'note') },
      seen,
      fieldsOf: ({ note }) => ({ Note: note }),
    });
  return (
    <>
      {kind?.verdicts.map((verdict) => (
        <CorrectVerdict key={verdict.name} result={result} verdict={verdict} />
      ))}
      <CorrectFigure result={result} metrics={possibleMetricsOf(result, kind)} />
      <DialogButton label="Note…" title={`Note on ${result.title}`} verb="Save" onOpen={onOpen} submit={saveNote}>
        <Field label="Note">
          <textarea name="note" rows={3} defaultValue={seen.note ?? ''} />
        </Field>
      </DialogButton>
      <Action act={() => editResult(result, { excluded: !result.excluded })}>
        {result.excluded ? 'Include in rankings' : 'Exclude from rankings'}
      </Action>
    </>
  );
}
