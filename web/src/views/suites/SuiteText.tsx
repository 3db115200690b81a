// A suite's text with line numbers, and a mistake shown under its line.
import { classes } from '../../lib/collections';

export interface Mistake {
  line?: number;
  message: string;
}

interface Props {
  text: string;
  label?: string;
  /** Another version: the lines that it lacks are marked. */
  other?: string;
  /** Without it, the text is only shown. */
  onInput?: (text: string) => void;
  mistake?: Mistake;
}

/** The lines are laid out once more, unseen, behind the text area: they size it and carry the numbers. */
export function SuiteText({ text, label = 'Suite text', other = text, onInput, mistake }: Props) {
  const lines = text.split('\n');
  const known = new Set(other.split('\n'));
  const wrongLine = mistake?.line && Math.min(mistake.line, lines.length);
  return (
    <div class="editor">
      <ol>
        {lines.map((line, index) => (
          <li key={index} class={classes(index + 1 === wrongLine && 'wrong', !known.has(line) && 'changed')}>
            <span aria-hidden="true">{line || ' '}</span>
            {index + 1 === wrongLine && <mark>{mistake?.message}</mark>}
          </li>
        ))}
      </ol>
      <textarea
        aria-label={label}
        aria-invalid={mistake !== undefined}
        value={text}
        readOnly={!onInput}
        spellcheck={false}
        autocapitalize="off"
        onInput={(event) => onInput?.(event.currentTarget.value)}
      />
    </div>
  );
}
