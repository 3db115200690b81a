// Sending a trace, which may take minutes and can be called off until it is stored.
import { useState } from 'preact/hooks';
import { getAll, getTagged, named, upload } from '../../api/client';
import type { Trace } from '../../api/types';
import { withQuery } from '../../lib/router';
import { Field } from '../../ui/controls';
import { DialogButton, nameIn, textOf } from '../../ui/forms';
import { Progress } from '../../ui/layout';
import { FieldError } from '../../ui/refusals';
import { toast } from '../../ui/Toasts';

/** What keeps the upload from replacing a trace that somebody saves while it is on its way. */
async function conditionFor(name: string, replaces: boolean): Promise<Record<string, string>> {
  const exists = (await getAll<Trace>('/traces')).some((trace) => trace.name === name);
  if (!exists) return { 'If-None-Match': '*' };
  if (!replaces) throw new FieldError('name', `There is a trace called ${name} already.`);
  return { 'If-Match': (await getTagged(named('/traces', name))).tag };
}

export function TraceUpload() {
  const [share, setShare] = useState<number | null>(null);
  const send = async (form: FormData, signal: AbortSignal) => {
    const name = nameIn(form);
    const headers = await conditionFor(name, form.has('replace'));
    const path = withQuery(named('/traces', name), { description: textOf(form, 'description') });
    setShare(0);
    await upload('PUT', path, form.get('file') as File, { headers, signal }, setShare).finally(() => setShare(null));
    toast(`${'If-Match' in headers ? 'Replaced' : 'Added'} ${name}.`);
  };
  return (
    <DialogButton label="Upload a trace…" class="primary" title="Upload a trace" verb="Upload" submit={send}>
      <Field label="File" hint="An fio iolog, blkparse output, an MSR Cambridge trace or a Process Monitor CSV.">
        <input name="file" type="file" required />
      </Field>
      <Field label="Name" hint="What a suite calls it.">
        <input name="name" required autocomplete="off" />
      </Field>
      <Field label="Description (optional)">
        <input name="description" autocomplete="off" />
      </Field>
      <label class="choice">
        <input type="checkbox" name="replace" /> Replace a trace of the same name. Its description stays unless you give
        one.
      </label>
      {share !== null && (
        <div class="stack tight" role="status">
          <Progress share={share} label="Progress of the upload" />
          <span class="muted small">
            {share < 1 ? `Sending, ${Math.floor(100 * share)}%` : 'Sent. The daemon is reading it…'}
          </span>
        </div>
      )}
    </DialogButton>
  );
}
