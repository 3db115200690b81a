// Changes that never undo somebody else's unseen.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Abandoned, ApiError, change, getTagged } from '../api/client';
import { confirm } from './confirm';
import { FactList } from './Facts';

const MOST_TRIES = 3;

/** A value as it was when a form opened, however it changes behind the form. Pass `onOpen` to a DialogButton. */
export function useAsOpened<Value>(value: Value): [seen: Value, onOpen: () => void] {
  const [seen, setSeen] = useState(value);
  return [seen, () => setSeen(value)];
}

interface Edit<Thing> {
  path: string;
  method?: 'PATCH' | 'PUT';
  body: unknown;
  /** The thing as the form showed it. */
  seen: Thing;
  /** In words, by their titles, the fields that this change overwrites. */
  fieldsOf: (thing: Thing) => Record<string, string | null | undefined>;
  /** Shows somebody else's change, in the place of a list of those fields. */
  show?: (thing: Thing) => ComponentChildren;
}

async function askToReplace(theirs: ComponentChildren) {
  const isAgreed = await confirm({
    title: 'Someone else changed this meanwhile',
    children: (
      <>
        <p>While you were editing, it became:</p>
        {theirs}
      </>
    ),
    verb: 'Replace it with mine',
    cancelVerb: 'Back to editing',
    danger: true,
  });
  if (!isAgreed) throw new Abandoned();
}

/** Others' changes to other fields pass. One to these fields is shown first, and replaced only with consent. */
export async function saveEdit<Thing>({
  path,
  method = 'PATCH',
  body,
  seen,
  fieldsOf,
  show,
}: Edit<Thing>): Promise<Thing> {
  let known = fieldsOf(seen);
  for (let tries = 1; ; tries++) {
    const { thing, tag } = await getTagged<Thing>(path);
    const fields = fieldsOf(thing);
    const changed = Object.keys(fields).filter((title) => (fields[title] ?? '') !== (known[title] ?? ''));
    const listed = <FactList entries={changed.map((title) => [title, fields[title] || '(empty)'])} />;
    if (changed.length > 0) await askToReplace(show?.(thing) ?? listed);
    known = fields;
    try {
      return await change<Thing>(method, path, body, { headers: { 'If-Match': tag } });
    } catch (error) {
      if (tries === MOST_TRIES || !(error instanceof ApiError && error.status === 412)) throw error;
    }
  }
}
