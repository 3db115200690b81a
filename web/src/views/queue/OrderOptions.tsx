// What an order may add to its suite. The choice is in the URL.
import { changeQuery, useQuery } from '../../lib/router';
import { Field } from '../../ui/controls';

const OPTIONS = [
  { name: 'repeats', label: 'Repeats', hint: 'Two or more give each figure an interval.', most: 100 },
  { name: 'baseline', label: 'Baseline run', hint: 'Its number, for limits such as “95% of baseline”.' },
];

export interface OrderOptions {
  repeats?: number;
  baseline?: number;
}

export const orderOptionsOf = (query: (key: string) => string): OrderOptions =>
  Object.fromEntries(OPTIONS.filter(({ name }) => query(name)).map(({ name }) => [name, Number(query(name))]));

export function OrderOptionFields() {
  const query = useQuery();
  return (
    <div class="panel-body fields">
      {OPTIONS.map(({ name, label, hint, most }) => (
        <Field key={name} label={label} hint={hint}>
          <input
            type="number"
            min={1}
            max={most}
            placeholder="As the suite says"
            value={query(name)}
            onInput={(event) => changeQuery({ [name]: event.currentTarget.value })}
          />
        </Field>
      ))}
    </div>
  );
}
