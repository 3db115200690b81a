// One tag for many drives, such as a delivery's.
import { change } from '../../api/client';
import type { Drive } from '../../api/types';
import { plural } from '../../lib/format';
import { Field } from '../../ui/controls';
import { DialogButton, textOf } from '../../ui/forms';
import { tagsOf } from '../../ui/SelectionFilters';
import { toast } from '../../ui/Toasts';

export function TagButton({ drives }: { drives: Drive[] }) {
  const counted = plural(drives.length, 'drive');
  const save = async (form: FormData) => {
    const tag = textOf(form, 'tags');
    const removes = form.has('remove');
    for (const drive of drives) {
      const others = tagsOf(drive).filter((other) => other !== tag);
      await change('PATCH', `/drives/${drive.id}`, { spec: { tags: removes ? others : [...others, tag] } });
    }
    toast(removes ? `Took ${tag} off ${counted}.` : `Tagged ${counted}.`);
  };
  return (
    <DialogButton
      label={`Tag ${counted}…`}
      title={`Tag the ${counted} shown`}
      unavailable={drives.length === 0}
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
