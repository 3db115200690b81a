// A suite's text with line numbers, and a mistake shown under its line.

export interface Mistake {
  line?: number;
  message: string;
}

interface Props {
  text: string;
  /** Without it, the text is only shown. */
  onInput?: (text: string) => void;
  mistake?: Mistake;
}

/** The lines are laid out once more, unseen, behind the text area: they size it and carry the numbers. */
export function SuiteText({ text, onInput, mistake }: Props) {
  const lines = text.split('\n');
  const wrongLine = mistake?.line && Math.min(mistake.line, lines.length);
  return (
    <div class="editor">
      <ol>
        {lines.map((line, index) => (
          <li key={index} class={index + 1 === wrongLine ? 'wrong' : undefined}>
            <span aria-hidden="true">{line || ' '}</span>
            {index + 1 === wrongLine && <mark>{mistake?.message}</mark>}
          </li>
        ))}
      </ol>
      <textarea
        aria-label="Suite text"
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
