// What an operator can do to a run.
import { ask, change } from '../../api/client';
import { useLiveDrive } from '../../api/live';
import { useList } from '../../api/resource';
import type { Drive, RunSummary, SavedComparison } from '../../api/types';
import { navigate, withQuery, type Query } from '../../lib/router';
import { ConfirmButton } from '../../ui/confirm';
import { Action, Field, ForOperators } from '../../ui/controls';
import { saveEdit, useAsOpened } from '../../ui/edits';
import { FactList } from '../../ui/Facts';
import { DialogButton, textOf } from '../../ui/forms';
import { Icon } from '../../ui/Icon';
import { Loaded } from '../../ui/states';
import { UsedBy } from '../../ui/UsedBy';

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

function WhereItRuns({ run }: { run: RunSummary }) {
  const drive = useLiveDrive(run.drive);
  return (
    <FactList
      entries={[
        ['Suite', run.suite],
        ['Drive', run.label],
        ['Serial', run.serial],
        ['Place', drive && `${drive.path} on ${drive.bench}`],
      ]}
    />
  );
}

/** For a run that has not ended. */
export function QueueControls({ run }: { run: RunSummary }) {
  const order = (verb: string) => () => change('POST', `/runs/${run.id}/${verb}`);
  return (
    <>
      {run.state === 'held' ? <Action act={order('resume')}>Resume</Action> : <Action act={order('hold')}>Hold</Action>}
      <ConfirmButton
        label="Cancel…"
        title={`Cancel run ${run.id}?`}
        verb="Cancel the run"
        cancelVerb="Keep it"
        danger
        act={order('cancel')}
      >
        <WhereItRuns run={run} />
        <p>It stops, and cannot be resumed. Results that are finished are kept.</p>
      </ConfirmButton>
    </>
  );
}

/** Leads to the plan, because a repeat erases the drive again. */
export function RepeatLink({ run }: { run: RunSummary }) {
  if (run.target === 'imported') return null;
  const order = { drives: run.drive, suite: run.suite, version: run.suite_version, baseline: run.baseline };
  return (
    <a class="button" href={withQuery('/queue/new', order)}>
      Repeat
    </a>
  );
}

export function NoteButton({ run }: { run: RunSummary }) {
  const [seen, onOpen] = useAsOpened(run);
  const save = (form: FormData) =>
    saveEdit({
      path: `/runs/${run.id}`,
      body: { note: textOf(form, 'note') },
      seen,
      fieldsOf: ({ note }) => ({ Note: note }),
    });
  return (
    <DialogButton label="Note…" title={`Note on run ${run.id}`} verb="Save" onOpen={onOpen} submit={save}>
      <Field label="Note">
        <textarea name="note" rows={3} defaultValue={seen.note ?? ''} />
      </Field>
    </DialogButton>
  );
}

function ComparisonsOfRun({ id }: { id: number }) {
  const saved = useList<SavedComparison>('/comparisons');
  const linksOf = (items: SavedComparison[], mode: SavedComparison['mode']) =>
    items
      .filter((comparison) => comparison.mode === mode && comparison.runs.includes(id))
      .map(({ name, title }) => ({ title: title || name, href: withQuery('/compare', { name }) }));
  return (
    <Loaded resource={saved}>
      {(items) => (
        <>
          <UsedBy links={linksOf(items, 'latest')} lead="These saved comparisons show it, and would change:" />
          <UsedBy
            links={linksOf(items, 'frozen')}
            lead="It cannot be deleted while these frozen comparisons show it:"
          />
        </>
      )}
    </Loaded>
  );
}

export function DeleteButton({ run }: { run: RunSummary }) {
  const remove = () => ask('DELETE', `/runs/${run.id}`).then(() => navigate('/runs'));
  return (
    <ConfirmButton label="Delete…" title={`Delete run ${run.id}?`} verb="Delete for good" danger act={remove}>
      <p>Its results and samples are deleted with it. To keep a result out of rankings, exclude it instead.</p>
      <ComparisonsOfRun id={run.id} />
    </ConfirmButton>
  );
}

export function AcknowledgeButton({ run }: { run: RunSummary }) {
  if (!run.needs_attention) return null;
  return (
    <ForOperators>
      <Action act={() => change('POST', `/runs/${run.id}/acknowledge`)}>Acknowledge</Action>
    </ForOperators>
  );
}
