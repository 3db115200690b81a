// What will not get better unless somebody acts.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Bench, Drive } from '../../api/types';
import { formatTime } from '../../lib/format';
import { nameOf } from '../../ui/badges';
import { Icon } from '../../ui/Icon';
import { Panel } from '../../ui/layout';
import { AdmitButton } from '../drives/AdmitButton';

const SHOWN_AT_FIRST = 4;

interface Concern {
  key: string;
  tone: 'bad' | 'warning';
  subject: string;
  href: string;
  message: string;
  action?: ComponentChildren;
}

function benchConcern(bench: Bench): Concern[] {
  if (bench.state === 'online') return [];
  const message = `The bench is offline. It was last seen ${formatTime(bench.seen_at)}.`;
  const href = `/?search=${encodeURIComponent(bench.name)}&state=offline`;
  return [{ key: `bench ${bench.id}`, tone: 'bad', subject: bench.name, href, message }];
}

function driveConcern(drive: Drive, isBenchOnline: boolean): Concern[] {
  const { activity, last_run: last } = drive;
  const concern = (tone: Concern['tone'], message: string, href = `/drives/${drive.id}`): Concern[] => [
    { key: `drive ${drive.id}`, tone, subject: nameOf(drive), href, message, action: <AdmitButton drive={drive} /> },
  ];
  if (drive.state === 'offline') {
    const isMissed = isBenchOnline && (activity !== null || drive.queued_runs > 0);
    return isMissed ? concern('warning', 'Runs wait for this drive, but it is unplugged.') : [];
  }
  if (drive.admittable) return concern('warning', `Newly plugged into ${drive.bench}, and not admitted yet.`);
  if (drive.state === 'refused') return concern('warning', `${drive.bench} refuses ${drive.path}: ${drive.reason}`);
  if (activity?.waiting?.reason === 'hold') return concern('warning', 'Its run is on hold.', `/runs/${activity.run}`);
  if (!activity && last?.state === 'failed')
    return concern('bad', `Run ${last.id} failed: ${last.error}`, `/runs/${last.id}`);
  return [];
}

export function Attention({ benches, drives }: { benches: Bench[]; drives: Drive[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const online = new Set(benches.filter(({ state }) => state === 'online').map(({ name }) => name));
  const concerns = [
    ...benches.flatMap(benchConcern),
    ...drives.flatMap((drive) => driveConcern(drive, online.has(drive.bench ?? ''))),
  ].sort((a, b) => Number(b.tone === 'bad') - Number(a.tone === 'bad'));
  if (concerns.length === 0) return null;
  return (
    <Panel title="Needs attention" flush>
      <ul class="concerns">
        {concerns.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((concern) => (
          <li key={concern.key} class={concern.tone}>
            <Icon name="warning" />
            <span>
              <a href={concern.href}>{concern.subject}</a> {concern.message}
            </span>
            {concern.action}
          </li>
        ))}
      </ul>
      {concerns.length > SHOWN_AT_FIRST && (
        <button class="more" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${concerns.length}`}
        </button>
      )}
    </Panel>
  );
}
