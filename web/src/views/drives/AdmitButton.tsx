import { change } from '../../api/client';
import type { Drive } from '../../api/types';
import { formatCapacity } from '../../lib/format';
import { Field, ForOperators } from '../../ui/controls';
import { FactList } from '../../ui/Facts';
import { DialogButton, textOf } from '../../ui/forms';
import { Callout } from '../../ui/states';
import { toast } from '../../ui/Toasts';

/** The serial is not offered for copying: typing it from the label proves which drive is meant. */
export function AdmitButton({ drive }: { drive: Drive }) {
  if (!drive.admittable) return null;
  const admit = async (form: FormData) => {
    await change('POST', `/drives/${drive.id}/admit`, { serial: textOf(form, 'serial') });
    toast(`Asked ${drive.bench} to admit ${drive.model}.`);
  };
  return (
    <ForOperators>
      <DialogButton label="Admit…" title="Admit this drive" verb="Admit for erasing" danger submit={admit}>
        <FactList
          entries={[
            ['Model', drive.model],
            ['Capacity', formatCapacity(drive.capacity_bytes)],
            ['Place', `${drive.path} on ${drive.bench}`],
            ['The bench says', drive.reason],
          ]}
        />
        <Callout tone="warning">Once it is admitted, any run on this drive erases all of its data.</Callout>
        <Field label="Serial number" hint="Type it from the label on the drive itself.">
          <input name="serial" required autocomplete="off" spellcheck={false} />
        </Field>
      </DialogButton>
    </ForOperators>
  );
}
