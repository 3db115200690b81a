// Edits a suite, which the daemon checks as it is typed.
import { useEffect, useState } from 'preact/hooks';
import { ApiError, ask, named } from '../../api/client';
import { useLoaded, useSettled } from '../../api/resource';
import type { Remark, Suite } from '../../api/types';
import { capitalise } from '../../lib/format';
import { navigate } from '../../lib/router';
import { Notices } from '../../ui/badges';
import { confirm } from '../../ui/confirm';
import { Field } from '../../ui/controls';
import { Form, nameIn } from '../../ui/forms';
import { Panel } from '../../ui/layout';
import { FieldError } from '../../ui/refusals';
import { Callout } from '../../ui/states';
import { toast } from '../../ui/Toasts';
import { BecameSuite, OpenFile } from './JobFile';
import { SuiteText, type Mistake } from './SuiteText';
import { createSuite, replaceSuite, type SeenSuite } from './Versions';

interface Checked {
  mistake?: Mistake;
  warnings: Remark[];
  /** What a fio job file becomes. */
  yaml?: string;
}

async function checkText(text: string, signal: AbortSignal): Promise<Checked> {
  try {
    const suite = await ask<Suite>('PUT', '/suites/draft?dry_run=true', text, { signal });
    return { warnings: suite.warnings ?? [], yaml: suite.job_file_notes && suite.text };
  } catch (error) {
    if (!(error instanceof ApiError) || ![400, 413, 422].includes(error.status)) throw error;
    return { mistake: { line: error.line, message: capitalise(error.message) }, warnings: [] };
  }
}

function Outcome({ mistake, warnings }: Checked) {
  if (mistake) return <Callout tone="bad">{mistake.message}</Callout>;
  if (warnings.length > 0) return <Notices title="It can be saved, but will not run as written" notices={warnings} />;
  return <Callout tone="good">No mistakes.</Callout>;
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
  const check = useLoaded(settled, (signal) => checkText(settled, signal), { follow: 'nothing' });
  const checked = settled === text ? check.data : undefined;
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
      <Form
        verb="Save"
        submit={save}
        disabled={checked?.mistake !== undefined}
        cancelVerb="Discard"
        onCancel={() => void discard()}
      >
        {!name && (
          <div class="fields wide">
            <Field label="Name">
              <input name="name" required defaultValue={suggestedName} autocomplete="off" />
            </Field>
            <OpenFile onText={setText} />
          </div>
        )}
        {name && original.version !== seen.version && (
          <Callout tone="warning">
            Someone has saved version {original.version} since you began from version {seen.version}.
          </Callout>
        )}
        <SuiteText text={text} onInput={setText} mistake={checked?.mistake} />
        {checked ? <Outcome {...checked} /> : <Callout tone="neutral">{check.error?.message ?? 'Checking…'}</Callout>}
        {checked?.yaml && <BecameSuite yaml={checked.yaml} onEdit={() => setText(checked.yaml ?? text)} />}
      </Form>
    </Panel>
  );
}
