// Small marks: states, kinds of target, and a drive's name in its colour.
import type { ComponentChildren } from 'preact';
import type { Acceptance, Drive, Remark, Target } from '../api/types';
import { driveColour } from '../lib/colours';
import { capitalise } from '../lib/format';
import { Callout, type Tone } from './states';

export function Badge({ tone, title, children }: { tone?: Tone; title?: string; children: ComponentChildren }) {
  return (
    <span class={`badge ${tone ?? 'neutral'}`} title={title}>
      {children}
    </span>
  );
}

const STATE_TONES: Record<string, Tone> = {
  online: 'good',
  ready: 'good',
  done: 'good',
  busy: 'info',
  running: 'info',
  held: 'warning',
  refused: 'warning',
  spoiled: 'warning',
  interrupted: 'warning',
  failed: 'bad',
};

export const StateBadge = ({ state }: { state: string }) => (
  <Badge tone={STATE_TONES[state]}>{capitalise(state)}</Badge>
);

const ACCEPTANCES: Record<Acceptance, [Tone, string]> = {
  pass: ['good', 'Pass'],
  fail: ['bad', 'Fail'],
  undecided: ['warning', 'Undecided'],
  pending: ['neutral', 'Checks pending'],
};

export function AcceptanceBadge({ acceptance }: { acceptance?: Acceptance | null }) {
  if (!acceptance) return null;
  const [tone, word] = ACCEPTANCES[acceptance];
  return (
    <Badge tone={tone} title="Its acceptance">
      {word}
    </Badge>
  );
}

const TARGET_MEANINGS: Record<Target, string> = {
  real: '',
  'stand-in': 'A file or a virtual disk, not a real drive',
  simulated: 'A model of a drive, not a real one',
  imported: 'Measured elsewhere, by another program',
};

/** What sets figures apart from those of a standard run on a real drive. */
export function Marks({ target, deviations }: { target: Target; deviations?: Remark[] | null }) {
  return (
    <>
      {target !== 'real' && <Badge title={TARGET_MEANINGS[target]}>{capitalise(target)}</Badge>}
      {target !== 'imported' && !!deviations?.length && (
        <Badge tone="warning" title={deviations.map(({ message }) => message).join('\n')}>
          Nonstandard
        </Badge>
      )}
    </>
  );
}

export function Notices({ title, notices }: { title: string; notices: Remark[] | null }) {
  if (!notices?.length) return null;
  return (
    <Callout tone="warning" title={title}>
      <ul>
        {[...new Set(notices.map(({ message }) => message))].map((message) => (
          <li key={message}>{capitalise(message)}</li>
        ))}
      </ul>
    </Callout>
  );
}

export const Swatch = ({ colour }: { colour: string }) => <span class="swatch" style={{ background: colour }} />;

export const nameOf = (drive: Pick<Drive, 'label' | 'model'>) => drive.label || drive.model;

export function DriveName({ id, name, href }: { id: number; name: string; href?: string }) {
  return (
    <span class="drive-name">
      <Swatch colour={driveColour(id)} />
      {href ? <a href={href}>{name}</a> : <span>{name}</span>}
    </span>
  );
}
