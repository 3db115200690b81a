// A run's own label and tags, which follow its drive's.
import type { RunSummary } from '../../api/types';
import { Field } from '../../ui/controls';
import { saveEdit, useAsOpened } from '../../ui/edits';
import { DialogButton, textOf } from '../../ui/forms';

export function NameButton({ run }: { run: RunSummary }) {
  const [seen, onOpen] = useAsOpened(run);
  const save = (form: FormData) => {
    const tags = textOf(form, 'tags')
      .split(',')
      .map((tag) => tag.trim());
    const body = { label: textOf(form, 'label') || null, tags: tags.filter(Boolean) };
    const fieldsOf = ({ own_label, own_tags }: RunSummary) => ({ Label: own_label, Tags: own_tags.join(', ') });
    return saveEdit({ path: `/runs/${run.id}`, body, seen, fieldsOf });
  };
  return (
    <DialogButton label="Label…" title={`Label and tags of run ${run.id}`} verb="Save" onOpen={onOpen} submit={save}>
      <Field label="Label" hint="Follows the drive's name in lists and comparisons, such as “with heatsink”.">
        <input name="label" autocomplete="off" defaultValue={seen.own_label ?? ''} />
      </Field>
      <Field label="Tags" hint="With commas between them. The run also has its drive's tags.">
        <input name="tags" autocomplete="off" defaultValue={seen.own_tags.join(', ')} />
      </Field>
    </DialogButton>
  );
}
