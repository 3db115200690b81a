// Saves a chart as the daemon draws it for print, at a chosen size.
import { useState } from 'preact/hooks';
import type { Chart } from '../api/types';
import { type Query } from '../lib/router';
import { Field, Select, type Option } from '../ui/controls';
import { Dialog } from '../ui/forms';

export type PictureHref = (chart: Chart, choices: Query) => string;

const SIZE_PX = { min: 200, max: 4000 };
const LAYOUTS: Option[] = [
  ['overlaid', 'All in one'],
  ['apart', 'A panel for each'],
];

function Pixels({ label, value, onChange }: { label: string; value: string; onChange: (value: string) => void }) {
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (input.checkValidity()) onChange(input.value);
  };
  return (
    <Field label={label}>
      <input
        type="number"
        {...SIZE_PX}
        defaultValue={value}
        placeholder="As needed"
        onInput={take}
        onBlur={(event) => event.currentTarget.reportValidity()}
      />
    </Field>
  );
}

interface Props {
  chart: Chart;
  isApart: boolean;
  href: PictureHref;
  close: () => void;
}

export function PictureDialog({ chart, isApart, href, close }: Props) {
  const [choices, setChoices] = useState({
    width: '1600',
    height: '',
    highlight: '',
    layout: isApart ? 'apart' : 'overlaid',
  });
  const choose = (key: keyof typeof choices) => (value: string) => setChoices({ ...choices, [key]: value });
  const drives = new Map(chart.series.map(({ run, label }) => [String(run ?? ''), label]));
  const hasLines = chart.type !== 'bars' && !chart.labelled;
  const hrefOf = (format: string) => href(chart, { ...choices, height: choices.width && choices.height, format });
  return (
    <Dialog title="Save as a picture" close={close}>
      <div class="stack">
        <img class="picture-preview" src={hrefOf('svg')} alt={`${chart.title}, as it will be saved`} />
        <div class="fields">
          <Pixels label="Width in pixels" value={choices.width} onChange={choose('width')} />
          <Pixels label="Height in pixels" value={choices.height} onChange={choose('height')} />
        </div>
        {drives.size > 1 && (
          <div class="row">
            <Select
              label="Drive to highlight"
              options={[['', 'Highlight no drive'], ...drives]}
              value={choices.highlight}
              onChange={choose('highlight')}
            />
            {hasLines && <Select label="Layout" options={LAYOUTS} value={choices.layout} onChange={choose('layout')} />}
          </div>
        )}
        <div class="row end">
          <button onClick={close}>Close</button>
          <a class="button" href={hrefOf('svg')} download={`${chart.id}.svg`}>
            SVG
          </a>
          <a class="button primary" href={hrefOf('png')} download={`${chart.id}.png`}>
            PNG
          </a>
        </div>
      </div>
    </Dialog>
  );
}
