// Finds the field that a refusal is about, and puts its label in the place of the API's key.
import { messageOf } from '../api/client';
import { capitalise } from '../lib/format';

/** A form's own objection to the input of this name. */
export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

type Input = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export interface Refusal {
  message: string;
  inputs: Input[];
}

/** The daemon names a key in quotes, or starts with it: `"price" must`, `title: it may`, `a note may`. */
const QUOTED_KEY = /"(\w+)"/g;
const LEADING_KEY = /^(\w+)(?=: | must )|^an? (?:\w+'s )?(\w+) /;
const BAD_NAME = /^".*" cannot be an? \w+'s (name)/;

const inputsOf = (form: HTMLFormElement) => [...form.querySelectorAll<Input>(':is(input, select, textarea)[name]')];

function labelOf(input: Input): string {
  const label = input.labels?.[0]?.querySelector('span')?.firstChild?.textContent ?? input.name;
  return label.replace(/ \(optional\)$/, '');
}

export function explainRefusal(form: HTMLFormElement, error: unknown): Refusal {
  const find = (key?: string) => inputsOf(form).filter(({ name }) => name === key);
  const text = messageOf(error);
  if (error instanceof FieldError) return { message: text, inputs: find(error.field) };
  const inputs = find(BAD_NAME.exec(text)?.[1]);
  const relabel = (whole: string, key?: string) => {
    const [input] = find(key);
    if (!input) return whole;
    inputs.push(input);
    return `“${labelOf(input)}”`;
  };
  const [, bareKey, noun] = LEADING_KEY.exec(text) ?? [];
  inputs.push(...find(noun));
  const relabelled = bareKey ? relabel(bareKey, bareKey) + text.slice(bareKey.length) : text;
  return { message: capitalise(relabelled.replace(QUOTED_KEY, relabel).replace(/, or null$/, ', or empty')), inputs };
}

/** A browser takes spaces for an answer. */
export function checkRequired(form: HTMLFormElement) {
  const blank = inputsOf(form).find((input) => input.required && input.value.trim() === '');
  if (blank) throw new FieldError(blank.name, `“${labelOf(blank)}” cannot be blank.`);
}

/** Marks the inputs, and leads to the first. Returns what takes the marks off. */
export function markInputs(inputs: Input[]): () => void {
  for (const input of inputs) {
    input.setAttribute('aria-invalid', 'true');
    input.closest('details')?.setAttribute('open', '');
  }
  inputs[0]?.focus();
  return () => inputs.forEach((input) => input.removeAttribute('aria-invalid'));
}
