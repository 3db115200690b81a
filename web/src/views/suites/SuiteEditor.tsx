// Edits a suite, which the daemon checks as it is typed.
import { useEffect, useState } from 'preact/hooks';
import { ApiError, ask, named } from '../../api/client';
import { useLoaded, useSettled } from '../../api/resource';
import { capitalise } from '../../lib/format';
import { navigate } from '../../lib/router';
import { confirm } from '../../ui/confirm';
import { Field } from '../../ui/controls';
import { Form, nameIn } from '../../ui/forms';
import { Panel } from '../../ui/layout';
import { FieldError } from '../../ui/refusals';
import { Callout } from '../../ui/states';
import { toast } from '../../ui/Toasts';
import { SuiteText, type Mistake } from './SuiteText';
import { createSuite, replaceSuite, type SeenSuite } from './Versions';

async function findMistake(text: string, signal: AbortSignal): Promise<Mistake | null> {
  try {
    await ask('PUT', '/suites/draft?dry_run=true', text, { signal });
    return null;
  } catch (error) {
    if (!(error instanceof ApiError) || ![400, 413, 422].includes(error.status)) throw error;
    return { line: error.line, message: capitalise(error.message) };
  }
}

interface Draft {
  text: string;
  /** What it was begun from. */
  seen: SeenSuite;
}

/** The text survives a reload or a look at another page, until it is saved or discarded. */
function useDraft(key: string, { version, text }: SeenSuite) {
  const storageKey = `ssdlab.suite-draft.${key}`;
  const [draft, setDraft] = useState(
    () =>
      (JSON.parse(sessionStorage.getItem(storageKey) ?? 'null') as Draft | null) ?? { text, seen: { version, text } },
  );
  useEffect(() => {
    if (draft.text === draft.seen.text) sessionStorage.removeItem(storageKey);
    else sessionStorage.setItem(storageKey, JSON.stringify(draft));
  }, [storageKey, draft]);
  return {
    ...draft,
    setText: (typed: string) => setDraft({ ...draft, text: typed }),
    forget: () => sessionStorage.removeItem(storageKey),
  };
}

async function saveAsNew(name: string, text: string) {
  try {
    await createSuite(name, text);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 412)) throw error;
    throw new FieldError('name', `There is a suite called ${name} already. Choose another name.`);
  }
}

const askToDiscard = () =>
  confirm({
    title: 'Discard your changes?',
    children: <p>The text that you typed is not saved, and cannot be brought back.</p>,
    verb: 'Discard them',
    cancelVerb: 'Keep editing',
    danger: true,
  });

interface Props {
  /** Of the suite to replace; without it, the editor asks for a new name. */
  name?: string;
  suggestedName?: string;
  original: SeenSuite;
}

export function SuiteEditor({ name, suggestedName = '', original }: Props) {
  const { text, seen, setText, forget } = useDraft(name ?? `~${suggestedName}`, original);
  const settled = useSettled(text, 400);
  const check = useLoaded(settled, (signal) => findMistake(settled, signal), { follow: 'nothing' });
  const mistake = settled === text ? check.data : undefined;
  const leave = (to: string) => {
    forget();
    navigate(to);
  };
  const save = async (form: FormData) => {
    const target = name ?? nameIn(form);
    await (name ? replaceSuite(name, seen, text) : saveAsNew(target, text));
    toast(`Saved ${target}.`);
    leave(named('/suites', target));
  };
  const discard = async () => {
    if (text === seen.text || (await askToDiscard())) leave(name ? named('/suites', name) : '/suites');
  };
  return (
    <Panel>
      <Form verb="Save" submit={save} cancelVerb="Discard" onCancel={() => void discard()}>
        {!name && (
          <div class="fields">
            <Field label="Name">
              <input name="name" required defaultValue={suggestedName} autocomplete="off" />
            </Field>
          </div>
        )}
        {name && original.version !== seen.version && (
          <Callout tone="warning">
            Someone has saved version {original.version} since you began from version {seen.version}.
          </Callout>
        )}
        <SuiteText text={text} onInput={setText} mistake={mistake ?? undefined} />
        {mistake === undefined && <Callout tone="neutral">{check.error?.message ?? 'Checking…'}</Callout>}
        {mistake === null && <Callout tone="good">No mistakes.</Callout>}
        {mistake && <Callout tone="bad">{mistake.message}</Callout>}
      </Form>
    </Panel>
  );
}
