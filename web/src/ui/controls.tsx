// Inputs and buttons.
import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Abandoned, messageOf } from '../api/client';
import { useIsOperator } from '../api/session';
import { changeQuery, useQuery } from '../lib/router';
import { Icon, type IconName } from './Icon';
import { toast } from './Toasts';

export type Option<Value extends string = string> = [value: Value, title: string];

export const ForOperators = ({ children }: { children: ComponentChildren }) => <>{useIsOperator() && children}</>;

interface ActionProps {
  act: () => Promise<unknown>;
  /** Makes it a button with no text, which the children then name. */
  icon?: IconName;
  class?: string;
  disabled?: boolean;
  children: string;
}

/** By the second click of a double click, another button may have come under the pointer. */
export const isSecondClick = (event: MouseEvent) => event.detail > 1;

export function tellFailure(error: unknown) {
  if (!(error instanceof Abandoned)) toast(messageOf(error), 'bad');
}

/** A button that acts once, also on a double click, and tells why it failed. */
export function Action({ act, icon, class: extra = '', disabled, children }: ActionProps) {
  const [isBusy, setBusy] = useState(false);
  const run = (event: MouseEvent) => {
    if (isBusy || isSecondClick(event)) return;
    setBusy(true);
    act()
      .catch(tellFailure)
      .finally(() => setBusy(false));
  };
  const label = icon && children;
  return (
    <button
      type="button"
      class={icon ? `quiet square ${extra}` : extra}
      disabled={disabled}
      aria-busy={isBusy}
      aria-label={label}
      title={label}
      onClick={run}
    >
      {icon ? <Icon name={icon} /> : children}
    </button>
  );
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <span class="muted small">{hint}</span>}
    </div>
  );
}

interface CheckProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}

export function Check({ checked, onChange, children }: CheckProps) {
  return (
    <label class="choice">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  options: Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Segments<Value extends string>({ label, options, value, onChange }: ChoiceProps<Value>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, title]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {title}
        </button>
      ))}
    </div>
  );
}

export const Options = ({ options }: { options: Option[] }) => (
  <>
    {options.map(([option, title]) => (
      <option key={option} value={option}>
        {title}
      </option>
    ))}
  </>
);

export function Select({ label, options, value, onChange }: ChoiceProps<string>) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      <Options options={options} />
    </select>
  );
}

/** A choice that is kept in the URL under the given name. Its first option is "". */
export function Filter({ name, label, options }: { name: string; label: string; options: Option[] }) {
  const value = useQuery()(name);
  return <Select label={label} options={options} value={value} onChange={(next) => changeQuery({ [name]: next })} />;
}

/** Kept in the URL as `search`. The key "/" leads here. */
export function Search({ label }: { label: string }) {
  const value = useQuery()('search');
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => changeQuery({ search: event.currentTarget.value })}
      />
    </label>
  );
}

/** A few links or buttons behind one button. */
export function Menu({ label, icon, children }: { label: string; icon?: IconName; children: ComponentChildren }) {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const close = (event: Event) => {
      const isOnButton = event.target instanceof Node && menu.current?.firstChild?.contains(event.target);
      if (event instanceof KeyboardEvent ? event.key === 'Escape' : !isOnButton) menu.current?.removeAttribute('open');
    };
    const aborter = new AbortController();
    for (const type of ['click', 'keydown']) addEventListener(type, close, { signal: aborter.signal });
    return () => aborter.abort();
  }, []);
  return (
    <details class="menu" ref={menu}>
      <summary class={icon ? 'button quiet square' : 'button'} aria-label={label} title={icon && label}>
        {!icon && label}
        <Icon name={icon ?? 'down'} />
      </summary>
      <div>{children}</div>
    </details>
  );
}
