// What the bench recorded in the steps of one phase.
import type { TimelineItem } from '../../api/types';
import { factValue, FactList, type Entry } from '../../ui/Facts';

type Step = NonNullable<TimelineItem['steps']>[number];

const TITLES = {
  method: 'Purged by',
  method_reason: 'No secure erase, as',
  cpus: 'On the CPUs',
  cores: 'Cores',
  pcie_errors: 'New PCIe errors',
};

function valuesOf(steps: Step[], key: string): string[] {
  const values = steps.flatMap(({ facts }) => (facts?.[key] ?? []) as unknown[]);
  return [...new Set(values.map((value) => factValue(key, value)))];
}

export function StepFacts({ steps }: { steps: Step[] }) {
  const entries = Object.entries(TITLES).map(([key, title]): Entry => [title, valuesOf(steps, key).join('; ')]);
  const messages = valuesOf(steps, 'kernel_messages');
  if (messages.length === 0 && entries.every(([, value]) => !value)) return null;
  return (
    <details class="small">
      <summary class={messages.length > 0 ? 'bad-text' : 'muted'}>
        {messages.length > 0 ? 'The kernel spoke of the drive' : 'Recorded facts'}
      </summary>
      <FactList entries={entries} />
      {messages.length > 0 && <pre>{messages.join('\n')}</pre>}
    </details>
  );
}
