import { useState } from 'preact/hooks';
import type { Drive } from '../../api/types';
import { Field, ForOperators } from '../../ui/controls';
import { saveEdit } from '../../ui/edits';
import { FactList, type Entry } from '../../ui/Facts';
import { Form, textOf } from '../../ui/forms';
import { Panel } from '../../ui/layout';
import { toast } from '../../ui/Toasts';
import { describeSpec, fromInput, SPEC_FIELDS, toInput, type SpecField } from './spec';

function SpecInput({ field, text }: { field: SpecField; text: string }) {
  if (field.type === 'long-text') return <textarea name={field.key} rows={3} defaultValue={text} />;
  if (field.type === 'pairs')
    return (
      <textarea name={field.key} rows={3} defaultValue={text} placeholder={`one a line, such as ${field.example}`} />
    );
  if (field.type === 'yes-no')
    return (
      <select name={field.key}>
        {['', 'Yes', 'No'].map((word) => (
          <option key={word} value={word} selected={word === text}>
            {word || 'Not stated'}
          </option>
        ))}
      </select>
    );
  if (field.type === 'number') return <input name={field.key} type="number" min={0} step="any" defaultValue={text} />;
  if (field.type === 'date') return <input name={field.key} type="date" defaultValue={text} />;
  return <input name={field.key} defaultValue={text} placeholder={field.example && `such as ${field.example}`} />;
}

/** Sends only what was changed, so that two people can edit different fields at once. */
async function saveSheet(drive: Drive, form: FormData) {
  const edited = SPEC_FIELDS.filter((field) => textOf(form, field.key) !== toInput(field, drive.spec[field.key]));
  const spec = Object.fromEntries(edited.map((field) => [field.key, fromInput(field, textOf(form, field.key))]));
  const label = textOf(form, 'label');
  const isRenamed = label !== drive.label;
  const fieldsOf = (now: Drive) => ({
    ...Object.fromEntries(edited.map((field) => [field.title, describeSpec(field, now.spec[field.key])])),
    ...(isRenamed && { Label: now.label }),
  });
  await saveEdit({ path: `/drives/${drive.id}`, body: { spec, ...(isRenamed && { label }) }, seen: drive, fieldsOf });
  toast('The spec sheet is saved.');
}

function SpecForm({ drive, close }: { drive: Drive; close: () => void }) {
  return (
    <Form verb="Save" submit={(form) => saveSheet(drive, form).then(close)} onCancel={close}>
      <div class="fields">
        <Field label="Label">
          <input name="label" defaultValue={drive.label ?? ''} placeholder={drive.model} />
        </Field>
        {SPEC_FIELDS.map((field) => (
          <Field key={field.key} label={field.unit ? `${field.title} (${field.unit})` : field.title}>
            <SpecInput field={field} text={toInput(field, drive.spec[field.key])} />
          </Field>
        ))}
      </div>
    </Form>
  );
}

export function SpecSheet({ drive }: { drive: Drive }) {
  // The form keeps the drive as it was when editing began.
  const [edited, setEdited] = useState<Drive | null>(null);
  const entries = SPEC_FIELDS.flatMap((field): Entry[] =>
    field.key === 'extra'
      ? Object.entries(drive.spec.extra ?? {})
      : [[field.title, describeSpec(field, drive.spec[field.key])]],
  );
  const edit = (
    <ForOperators>
      <button onClick={() => setEdited(drive)}>Edit</button>
    </ForOperators>
  );
  return (
    <Panel title="Spec sheet" subtitle="What the maker claims, and what is inside." actions={!edited && edit}>
      {edited ? (
        <SpecForm drive={edited} close={() => setEdited(null)} />
      ) : entries.some(([, text]) => text) ? (
        <FactList entries={entries} />
      ) : (
        <p class="muted">
          Nothing is stated yet. Claims and a price appear beside the measured figures in comparisons.
        </p>
      )}
    </Panel>
  );
}
