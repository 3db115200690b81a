// The suite that a fio job file in the editor becomes.
import { Field } from '../../ui/controls';
import { Callout } from '../../ui/states';
import { SuiteText } from './SuiteText';

export function OpenFile({ onText }: { onText: (text: string) => void }) {
  const open = (file?: File) => {
    // Unlike file.text(), this heeds the BOM of the UTF-16 that Windows may save.
    const reader = new FileReader();
    reader.onload = () => onText(reader.result as string);
    if (file) reader.readAsText(file);
  };
  return (
    <Field label="Or open a file" hint="A suite, or a fio job file. You can also paste either below.">
      <input type="file" onChange={(event) => open(event.currentTarget.files?.[0])} />
    </Field>
  );
}

export function BecameSuite({ yaml, onEdit }: { yaml: string; onEdit: () => void }) {
  return (
    <>
      <Callout tone="info" title="This is a fio job file">
        It will be saved as the suite below, whose comments say what was dropped or changed.
      </Callout>
      <SuiteText text={yaml} label="The suite that it becomes" />
      <div class="row">
        <button type="button" onClick={onEdit}>
          Edit this suite instead
        </button>
      </div>
    </>
  );
}
