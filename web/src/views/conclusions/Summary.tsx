// The opening of the conclusions, with the weights that the scores rest on. They are kept in the URL.
import type { Comparison, Section } from '../../api/types';
import { changeQuery } from '../../lib/router';
import { Field } from '../../ui/controls';
import { Panel } from '../../ui/layout';

function Weights({ parts }: { parts: Comparison['score_parts'] }) {
  const write = (weightOf: (part: (typeof parts)[number]) => number) =>
    changeQuery({ weights: parts.map((part) => `${part.name}:${weightOf(part)}`).join() });
  const take = (name: string, input: HTMLInputElement) => {
    const weightOf = (part: (typeof parts)[number]) => (part.name === name ? input.valueAsNumber : part.weight);
    input.setCustomValidity(parts.some((part) => weightOf(part) !== 0) ? '' : 'One weight must be above 0.');
    if (input.reportValidity()) write(weightOf);
  };
  return (
    <fieldset class="weights">
      <legend class="muted small">Weights of the score's parts</legend>
      {parts.map(({ name, title, weight }) => (
        <Field key={name} label={title}>
          <input
            type="number"
            required
            min={0}
            max={1000}
            step={0.25}
            value={weight}
            onChange={(event) => take(name, event.currentTarget)}
          />
        </Field>
      ))}
      {parts.some(({ weight }) => weight !== 1) && <button onClick={() => write(() => 1)}>Weigh equally</button>}
    </fieldset>
  );
}

export function Summary({ section, comparison }: { section: Section; comparison: Comparison }) {
  const [verdict, ...remarks] = section.summary ?? [];
  if (!verdict) return null;
  return (
    <Panel class="summary">
      <p class="verdict">{verdict}</p>
      {remarks.map((remark) => (
        <p key={remark} class="muted small">
          {remark}
        </p>
      ))}
      {comparison.score_parts.length > 1 && <Weights parts={comparison.score_parts} />}
    </Panel>
  );
}
