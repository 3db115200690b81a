// Edits a suite, which the daemon checks as it is typed.
import { useEffect, useState } from 'preact/hooks';
import { ApiError, ask, change, getAll, named } from '../../api/client';
import { useLoaded, useSettled } from '../../api/resource';
import type { SuiteSummary } from '../../api/types';
import { capitalise } from '../../lib/format';
import { navigate } from '../../lib/router';
import { Field } from '../../ui/controls';
import { Form, textOf } from '../../ui/forms';
import { Panel } from '../../ui/layout';
import { Callout } from '../../ui/states';
import { toast } from '../../ui/Toasts';
import { SuiteText, type Mistake } from './SuiteText';

async function findMistake(text: string, signal: AbortSignal): Promise<Mistake | null> {
  try {
    await ask('PUT', '/suites/draft?dry_run=true', text, { signal });
    return null;
  } catch (error) {
    if (!(error instanceof ApiError) || ![400, 413, 422].includes(error.status)) throw error;
    return { line: error.line, message: capitalise(error.message) };
  }
}

/** The text survives a reload or a look at another page, until it is saved or discarded. */
function useDraft(key: string, original: string) {
  const storageKey = `ssdlab.draft.${key}`;
  const [text, setText] = useState(() => sessionStorage.getItem(storageKey) ?? original);
  useEffect(() => {
    if (text === original) sessionStorage.removeItem(storageKey);
    else sessionStorage.setItem(storageKey, text);
  }, [storageKey, text, original]);
  return { text, setText, forget: () => sessionStorage.removeItem(storageKey) };
}

interface Props {
  /** Of the suite to replace; without it, the editor asks for a new name. */
  name?: string;
  suggestedName?: string;
  original: string;
}

export function SuiteEditor({ name, suggestedName = '', original }: Props) {
  const { text, setText, forget } = useDraft(name ?? `~${suggestedName}`, original);
  const settled = useSettled(text, 400);
  const check = useLoaded(settled, (signal) => findMistake(settled, signal), { follow: 'nothing' });
  const mistake = settled === text ? check.data : undefined;
  const leave = (to: string) => {
    forget();
    navigate(to);
  };
  const save = async (form: FormData) => {
    const target = name ?? textOf(form, 'name');
    if (!name && (await getAll<SuiteSummary>('/suites')).some((suite) => suite.name === target))
      throw new Error(`There is a suite called ${target} already. Choose another name.`);
    await change('PUT', named('/suites', target), text);
    toast(`Saved ${target}.`);
    leave(named('/suites', target));
  };
  return (
    <Panel>
      <Form
        verb="Save"
        submit={save}
        cancelVerb="Discard"
        onCancel={() => leave(name ? named('/suites', name) : '/suites')}
      >
        {!name && (
          <div class="fields">
            <Field label="Name">
              <input name="name" required defaultValue={suggestedName} autocomplete="off" />
            </Field>
          </div>
        )}
        <SuiteText text={text} onInput={setText} mistake={mistake ?? undefined} />
        {mistake === undefined && <Callout tone="neutral">{check.error?.message ?? 'Checking…'}</Callout>}
        {mistake === null && <Callout tone="good">No mistakes.</Callout>}
        {mistake && <Callout tone="bad">{mistake.message}</Callout>}
      </Form>
    </Panel>
  );
}
