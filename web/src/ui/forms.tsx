// Forms that show why the daemon refused them and keep what was typed, on the page or in a dialog.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../api/client';
import { capitalise } from '../lib/format';
import { Callout } from './states';

export function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === 'string' ? value.trim() : '';
}

interface FormProps {
  submit: (form: FormData) => Promise<unknown>;
  /** The words on the button that submits. */
  verb: string;
  danger?: boolean;
  disabled?: boolean;
  onCancel?: () => void;
  cancelVerb?: string;
  children: ComponentChildren;
}

export function Form({ submit, verb, danger, disabled, onCancel, cancelVerb = 'Cancel', children }: FormProps) {
  const [state, setState] = useState<{ isBusy?: boolean; problem?: string }>({});
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    if (state.isBusy) return;
    setState({ isBusy: true });
    submit(new FormData(event.target as HTMLFormElement)).then(
      () => setState({}),
      (error) => setState({ problem: capitalise(messageOf(error)) }),
    );
  };
  return (
    <form class="stack" onSubmit={onSubmit}>
      {children}
      {state.problem && <Callout tone="bad">{state.problem}</Callout>}
      <div class="row end">
        {onCancel && (
          // A dialog that destroys something opens on this button, so that a stray Enter does no harm.
          <button type="button" autofocus={danger} onClick={onCancel}>
            {cancelVerb}
          </button>
        )}
        <button type="submit" class={danger ? 'danger' : 'primary'} disabled={disabled} aria-busy={state.isBusy}>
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
  return (
    <dialog ref={dialog} aria-label={title} onClose={close}>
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
}

/** A button that opens a form, or just a question, in a dialog. */
export function DialogButton({ label, class: extra, title, unavailable, submit, ...form }: DialogButtonProps) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button type="button" class={extra} disabled={unavailable} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <Dialog title={title} close={close}>
          <Form {...form} submit={(data) => submit(data).then(close)} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}
