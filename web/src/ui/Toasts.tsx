// Short messages about what an action did.
import { capitalise } from '../lib/format';
import { Store, useStore } from '../lib/store';
import { Callout, type Tone } from './states';

const SHOWN_MS = { good: 4000, warning: 10000, bad: 10000 };

const toasts = new Store<{ message: string; tone: Tone }[]>([]);

export function toast(message: string, tone: keyof typeof SHOWN_MS = 'good') {
  const entry = { message: capitalise(message), tone };
  toasts.set([...toasts.value, entry]);
  setTimeout(() => toasts.set(toasts.value.filter((other) => other !== entry)), SHOWN_MS[tone]);
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {useStore(toasts).map(({ message, tone }, index) => (
        <Callout key={index} tone={tone}>
          {message}
        </Callout>
      ))}
    </div>
  );
}
