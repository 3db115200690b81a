// One tag for many drives, such as a delivery's.
import { change, getTagged } from '../../api/client';
import type { Drive } from '../../api/types';
import { plural } from '../../lib/format';
import { Field } from '../../ui/controls';
import { useAsOpened } from '../../ui/edits';
import { DialogButton, textOf } from '../../ui/forms';
import { tagsOf } from '../../ui/SelectionFilters';
import { toast } from '../../ui/Toasts';

export function TagButton({ drives: shown }: { drives: Drive[] }) {
  const [drives, onOpen] = useAsOpened(shown);
  const counted = plural(drives.length, 'drive');
  const save = async (form: FormData) => {
    const tag = textOf(form, 'tags');
    const removes = form.has('remove');
    for (const { id } of drives) {
      const { thing: drive, tag: version } = await getTagged<Drive>(`/drives/${id}`);
      const tags = removes ? tagsOf(drive).filter((other) => other !== tag) : [...tagsOf(drive), tag];
      await change('PATCH', `/drives/${id}`, { spec: { tags } }, { headers: { 'If-Match': version } });
    }
    toast(removes ? `Took ${tag} off ${counted}.` : `Tagged ${counted}.`);
  };
  return (
    <DialogButton
      label={`Tag ${plural(shown.length, 'drive')}…`}
      title={`Tag the ${counted} shown`}
      unavailable={shown.length === 0}
      onOpen={onOpen}
      verb="Save"
      submit={save}
    >
      <Field label="Tag" hint="Such as lot-42.">
        <input name="tags" required autocomplete="off" />
      </Field>
      <label class="choice">
        <input type="checkbox" name="remove" /> Take it off instead
      </label>
    </DialogButton>
  );
}
