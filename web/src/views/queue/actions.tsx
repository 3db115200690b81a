// What an operator can do to a run.
import { ask, change } from '../../api/client';
import type { Drive, RunSummary } from '../../api/types';
import { navigate, withQuery, type Query } from '../../lib/router';
import { Action, Field, ForOperators } from '../../ui/controls';
import { DialogButton, textOf } from '../../ui/forms';
import { Icon } from '../../ui/Icon';

export const isActive = (run: RunSummary) => ['queued', 'running', 'held'].includes(run.state);
export const canTakeRuns = (drive: Drive) => drive.state === 'ready' || drive.state === 'busy';

export function QueueButton({ query = {} }: { query?: Query }) {
  return (
    <ForOperators>
      <a class="button primary" href={withQuery('/queue/new', query)}>
        <Icon name="plus" /> Queue a run
      </a>
    </ForOperators>
  );
}

/** For a run that has not ended. */
export function QueueControls({ run }: { run: RunSummary }) {
  const order = (verb: string) => () => change('POST', `/runs/${run.id}/${verb}`);
  return (
    <>
      {run.state === 'held' ? <Action act={order('resume')}>Resume</Action> : <Action act={order('hold')}>Hold</Action>}
      <DialogButton
        label="Cancel…"
        title={`Cancel run ${run.id}?`}
        verb="Cancel the run"
        cancelVerb="Keep it"
        danger
        submit={order('cancel')}
      >
        <p>
          {run.suite} on {run.label} stops, and cannot be resumed. Results that are finished are kept.
        </p>
      </DialogButton>
    </>
  );
}

/** Leads to the plan, because a repeat erases the drive again. */
export function RepeatLink({ run }: { run: RunSummary }) {
  if (run.target === 'imported') return null;
  return (
    <a class="button" href={withQuery('/queue/new', { drives: run.drive, suite: run.suite })}>
      Repeat
    </a>
  );
}

export function NoteButton({ run }: { run: RunSummary }) {
  const save = (form: FormData) => change('PATCH', `/runs/${run.id}`, { note: textOf(form, 'note') });
  return (
    <DialogButton label="Note…" title={`Note on run ${run.id}`} verb="Save" submit={save}>
      <Field label="Note">
        <textarea name="note" rows={3} defaultValue={run.note ?? ''} />
      </Field>
    </DialogButton>
  );
}

export function DeleteButton({ run }: { run: RunSummary }) {
  const remove = () => ask('DELETE', `/runs/${run.id}`).then(() => navigate('/runs'));
  return (
    <DialogButton label="Delete…" title={`Delete run ${run.id}?`} verb="Delete for good" danger submit={remove}>
      <p>Its results and samples are deleted with it. To keep a result out of rankings, exclude it instead.</p>
    </DialogButton>
  );
}
