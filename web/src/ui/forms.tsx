// Forms that show why the daemon refused them and keep what was typed, on the page or in a dialog.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Abandoned } from '../api/client';
import { isSecondClick } from './controls';
import { checkRequired, explainRefusal, FieldError, markInputs, type Refusal } from './refusals';
import { Callout } from './states';

export function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === 'string' ? value.trim() : '';
}

/** A browser would take a name of dots for a step in the path, and ask for another route. */
export function nameIn(form: FormData): string {
  const name = textOf(form, 'name');
  if (name.startsWith('.')) throw new FieldError('name', 'A name starts with a letter or a digit.');
  return name;
}

interface FormProps {
  /** The signal is given when the form is cancelled or closed. */
  submit: (form: FormData, signal: AbortSignal) => Promise<unknown>;
  /** The words on the button that submits. */
  verb: string;
  danger?: boolean;
  disabled?: boolean;
  onCancel?: () => void;
  cancelVerb?: string;
  children: ComponentChildren;
}

export function Form({ submit, verb, danger, disabled, onCancel, cancelVerb = 'Cancel', children }: FormProps) {
  const [{ isBusy, refusal }, setState] = useState<{ isBusy?: boolean; refusal?: Refusal }>({});
  const [closing] = useState(() => new AbortController());
  useLayoutEffect(() => () => closing.abort(), [closing]);
  useLayoutEffect(() => markInputs(refusal?.inputs ?? []), [refusal]);
  const send = async (form: HTMLFormElement) => {
    setState({ isBusy: true });
    try {
      checkRequired(form);
      await submit(new FormData(form), closing.signal);
      setState({});
    } catch (error) {
      setState(error instanceof Abandoned ? {} : { refusal: explainRefusal(form, error) });
    }
  };
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    // A dialog's form may lie inside another.
    event.stopPropagation();
    if (!isBusy) void send(event.target as HTMLFormElement);
  };
  return (
    <form class="stack" onSubmit={onSubmit} onInput={() => refusal && setState({})}>
      {children}
      {refusal && <Callout tone="bad">{refusal.message}</Callout>}
      <div class="row end">
        {onCancel && (
          // A dialog that destroys something opens on this button, so that a stray Enter does no harm.
          <button type="button" autofocus={danger} onClick={onCancel}>
            {cancelVerb}
          </button>
        )}
        <button type="submit" class={danger ? 'danger' : 'primary'} disabled={disabled} aria-busy={isBusy}>
          {verb}
        </button>
      </div>
    </form>
  );
}

export function Dialog({ title, close, children }: { title: string; close: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing gives the focus back to where it was.
    return () => element?.close();
  }, []);
  const ignoreOpeningClick = (event: MouseEvent) => {
    if (!isSecondClick(event) || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={close} onClickCapture={ignoreOpeningClick}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

interface DialogButtonProps extends Omit<FormProps, 'onCancel'> {
  label: ComponentChildren;
  class?: string;
  title: string;
  /** Whether the dialog cannot be opened. */
  unavailable?: boolean;
  onOpen?: () => void;
}

/** A button that opens a form in a dialog. */
export function DialogButton({ label, class: extra, title, unavailable, onOpen, submit, ...form }: DialogButtonProps) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  const open = () => {
    onOpen?.();
    setOpen(true);
  };
  return (
    <>
      <button type="button" class={extra} disabled={unavailable} onClick={open}>
        {label}
      </button>
      {isOpen && (
        <Dialog title={title} close={close}>
          <Form {...form} submit={(data, signal) => submit(data, signal).then(close)} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}
