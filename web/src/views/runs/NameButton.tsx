// A run's own label and tags, which follow its drive's.
import { change } from '../../api/client';
import type { RunSummary } from '../../api/types';
import { Field } from '../../ui/controls';
import { DialogButton, textOf } from '../../ui/forms';

export function NameButton({ run }: { run: RunSummary }) {
  const save = (form: FormData) => {
    const tags = textOf(form, 'tags')
      .split(',')
      .map((tag) => tag.trim());
    const body = { label: textOf(form, 'label') || null, tags: [...new Set(tags.filter(Boolean))] };
    return change('PATCH', `/runs/${run.id}`, body);
  };
  return (
    <DialogButton label="Label…" title={`Label and tags of run ${run.id}`} verb="Save" submit={save}>
      <Field label="Label" hint="Follows the drive's name in lists and comparisons, such as “with heatsink”.">
        <input name="label" autocomplete="off" defaultValue={run.own_label ?? ''} />
      </Field>
      <Field label="Tags" hint="With commas between them. The run also has its drive's tags.">
        <input name="tags" autocomplete="off" defaultValue={run.own_tags.join(', ')} />
      </Field>
    </DialogButton>
  );
}
