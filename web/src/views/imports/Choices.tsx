// What people say about the files that they import. The fields follow what the preview has found.
import { useList } from '../../api/resource';
import type { Drive, ImportPreview } from '../../api/types';
import { Check, Field, Options, type Option } from '../../ui/controls';
import { driveOption } from '../drives/ImportedDrive';
import { columnTitle } from './Preview';

/** By the names of the API's parameters. */
export type Choices = Record<string, string>;

interface Props {
  choices: Choices;
  choose: (changes: Choices) => void;
}

interface ChoiceProps extends Props {
  name: string;
  label: string;
  hint?: string;
}

const KINDS: Option[] = [
  ['', 'Results or spec sheets'],
  ['linear-write', 'A series: linear write'],
  ['degradation', 'A series: degradation'],
];

const DECIMAL_MARKS: Option[] = [
  ['', 'As the file shows'],
  ['point', 'Point: 1,234.5'],
  ['comma', 'Comma: 1.234,5'],
];

const TIME_UNITS = ['s', 'ms', 'us', 'ns', 'min', 'h', 'd', 'MB', 'GB', 'MiB', 'GiB', '%'];
const SPEED_UNITS = ['MB/s', 'MiB/s', 'kB/s', 'KiB/s', 'GB/s', 'GiB/s', 'B/s', 'IOPS', 'kIOPS'];
const SERIES_CHOICES = ['capacity', 'time_column', 'time_unit', 'speed_column', 'unit', 'block', 'jobs'];

const orAsShown = (options: Option[]): Option[] => [['', 'As the file shows'], ...options];
const unitOptions = (units: string[]) => orAsShown(units.map((unit) => [unit, unit]));

/** Without those whose fields are hidden. */
export function toQuery(choices: Choices): Choices {
  const isShown = (name: string) =>
    name === 'model' ? !choices.drive : Boolean(choices.kind) || !SERIES_CHOICES.includes(name);
  return Object.fromEntries(
    Object.entries(choices)
      .filter(([name]) => isShown(name))
      .map(([name, value]) => [name, value.trim()]),
  );
}

function Typed({ choices, choose, name, label, hint, example }: ChoiceProps & { example?: string }) {
  return (
    <Field label={label} hint={hint}>
      <input
        name={name}
        value={choices[name] ?? ''}
        placeholder={example && `such as ${example}`}
        autocomplete="off"
        onInput={(event) => choose({ [name]: event.currentTarget.value })}
      />
    </Field>
  );
}

function Picked({ choices, choose, name, label, hint, options }: ChoiceProps & { options: Option[] }) {
  return (
    <Field label={label} hint={hint}>
      <select
        name={name}
        value={choices[name] ?? ''}
        onChange={(event) => choose({ [name]: event.currentTarget.value })}
      >
        <Options options={options} />
      </select>
    </Field>
  );
}

export function MainChoices(props: Props) {
  const drives = useList<Drive>('/drives').data ?? [];
  const options: Option[] = [['', 'As the model or the file says'], ...drives.map(driveOption)];
  return (
    <>
      <Picked {...props} name="drive" label="Drive" options={options} />
      {!props.choices.drive && (
        <Typed {...props} name="model" label="Drive model" hint="Not needed for a CSV that names its drives." />
      )}
      <Picked {...props} name="kind" label="The files hold" options={KINDS} />
      {props.choices.kind && (
        <Typed {...props} name="capacity" label="Capacity of the drive" example="500GB" hint="Unless it has one." />
      )}
    </>
  );
}

export function FileChoices({ preview, ...props }: Props & { preview?: ImportPreview }) {
  const { choices, choose } = props;
  const columns = orAsShown(preview?.table?.headings.map((text, at) => [String(at + 1), columnTitle(text, at)]) ?? []);
  return (
    <>
      {choices.kind && preview?.table && (
        <div class="fields wide">
          <Picked {...props} name="time_column" label="Column of times or volumes" options={columns} />
          <Picked {...props} name="time_unit" label="Unit of the times" options={unitOptions(TIME_UNITS)} />
          <Picked {...props} name="speed_column" label="Column of speeds" options={columns} />
          <Picked {...props} name="unit" label="Unit of the speeds" options={unitOptions(SPEED_UNITS)} />
        </div>
      )}
      {choices.kind && preview?.format === 'fio-log' && (
        <div class="fields wide">
          <Typed {...props} name="jobs" label="Jobs that fio ran at once" hint="Choose the logs of all of them." />
          <Picked {...props} name="unit" label="Unit of the speeds" options={unitOptions(['KiB/s', 'IOPS'])} />
        </div>
      )}
      {preview?.format === 'spec-sheets' && (
        <Check checked={choices.create === 'true'} onChange={(isOn) => choose({ create: isOn ? 'true' : '' })}>
          Add a drive for each row that matches none
        </Check>
      )}
      <details class="more-options">
        <summary>If a file is ambiguous</summary>
        <div class="fields wide">
          <Picked {...props} name="decimal" label="Decimal mark" options={DECIMAL_MARKS} />
          <Typed {...props} name="encoding" label="Encoding" example="windows-1251" />
          {choices.kind && <Typed {...props} name="block" label="Block size" example="4KiB" />}
        </div>
      </details>
    </>
  );
}
