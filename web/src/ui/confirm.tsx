// Questions that are asked above the whole page, so that they stay while the row that asked them moves or goes.
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { address } from '../lib/router';
import { Store, useSelection, useStore } from '../lib/store';
import { Dialog, Form } from './forms';

export interface Question {
  title: string;
  children: ComponentChildren;
  /** The words on the button that agrees. */
  verb: string;
  cancelVerb?: string;
  danger?: boolean;
  /** Done on agreement. If it fails, the question stays and says why. */
  act?: () => Promise<unknown>;
}

const asked = new Store<(Question & { answer: (isAgreed: boolean) => void }) | null>(null);

export function confirm(question: Question): Promise<boolean> {
  asked.value?.answer(false);
  return new Promise((resolve) => {
    const answer = (isAgreed: boolean) => {
      if (asked.value?.answer === answer) asked.set(null);
      resolve(isAgreed);
    };
    asked.set({ ...question, answer });
  });
}

export function ConfirmButton({ label, ...question }: Question & { label: ComponentChildren }) {
  return (
    <button type="button" onClick={() => void confirm(question)}>
      {label}
    </button>
  );
}

export function Questions() {
  const question = useStore(asked);
  const path = useSelection(address, (url) => url.pathname);
  useEffect(() => () => asked.value?.answer(false), [path]);
  if (!question) return null;
  const { title, act, answer, ...form } = question;
  const agree = async () => {
    await act?.();
    answer(true);
  };
  return (
    <Dialog key={title} title={title} close={() => answer(false)}>
      <Form {...form} submit={agree} onCancel={() => answer(false)} />
    </Dialog>
  );
}
