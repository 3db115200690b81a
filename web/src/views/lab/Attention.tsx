// What will not get better unless somebody acts.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { change } from '../../api/client';
import { useList, useResource } from '../../api/resource';
import type { Bench, Drive, RunSummary, Store } from '../../api/types';
import { formatSize, formatTime, joinParts, plural } from '../../lib/format';
import { nameOf } from '../../ui/badges';
import { ConfirmButton } from '../../ui/confirm';
import { ForOperators } from '../../ui/controls';
import { Icon } from '../../ui/Icon';
import { Panel } from '../../ui/layout';
import { AdmitButton } from '../drives/AdmitButton';
import { AcknowledgeButton } from '../queue/actions';
import { MoveButton } from './MoveButton';

const SHOWN_AT_FIRST = 4;

interface Concern {
  key: string;
  tone: 'bad' | 'warning';
  subject: string;
  href: string;
  message: string;
  action?: ComponentChildren;
}

function RemoveButton({ bench }: { bench: Bench }) {
  const remove = () => change('DELETE', `/benches/${bench.id}`);
  return (
    <ForOperators>
      <ConfirmButton label="Remove…" title={`Remove ${bench.name}?`} verb="Remove the bench" danger act={remove}>
        <p>For a bench that is retired. Its drives and their runs are kept, and it is back if its agent returns.</p>
      </ConfirmButton>
    </ForOperators>
  );
}

function AcknowledgeAll({ runs }: { runs: RunSummary[] }) {
  const acknowledge = async () => {
    for (const { id } of runs) await change('POST', `/runs/${id}/acknowledge`);
  };
  const title = `Acknowledge ${plural(runs.length, 'failure')}?`;
  return (
    <ForOperators>
      <ConfirmButton label="Acknowledge all…" title={title} verb="Acknowledge them" act={acknowledge}>
        <p>They leave this list for everyone, and stay under Runs.</p>
      </ConfirmButton>
    </ForOperators>
  );
}

function runConcern(run: RunSummary): Concern {
  const what = run.state === 'failed' ? `failed: ${run.error}` : 'failed its acceptance.';
  return {
    key: `run ${run.id}`,
    tone: 'bad',
    subject: joinParts(nameOf(run), run.serial),
    href: `/runs/${run.id}`,
    message: `Run ${run.id} ${what}`,
    action: <AcknowledgeButton run={run} />,
  };
}

function storeConcern(store?: Store): Concern[] {
  if (!store || store.state === 'ok') return [];
  const isFull = store.state === 'full';
  const message = isFull
    ? 'Its disk is full, and nothing more is stored. Delete runs or traces, or make room.'
    : `Its disk has ${formatSize(store.free_bytes)} left. Delete runs or traces, or make room.`;
  return [{ key: 'store', tone: isFull ? 'bad' : 'warning', subject: 'The store', href: '/runs', message }];
}

function benchConcern(bench: Bench): Concern[] {
  if (bench.trouble) {
    const message = `It begins no test for now: ${bench.trouble}.`;
    const href = `/?search=${encodeURIComponent(bench.name)}`;
    return [{ key: `bench ${bench.id}`, tone: 'bad', subject: bench.name, href, message }];
  }
  if (bench.state === 'online') return [];
  const message = `The bench is offline. It was last seen ${formatTime(bench.seen_at)}.`;
  const href = `/?search=${encodeURIComponent(bench.name)}&state=offline`;
  return [
    {
      key: `bench ${bench.id}`,
      tone: 'bad',
      subject: bench.name,
      href,
      message,
      action: <RemoveButton bench={bench} />,
    },
  ];
}

function driveConcern(drive: Drive, isBenchOnline: boolean): Concern[] {
  const { activity } = drive;
  const concern = (tone: Concern['tone'], message: string, href = `/drives/${drive.id}`): Concern[] => [
    { key: `drive ${drive.id}`, tone, subject: nameOf(drive), href, message, action: <AdmitButton drive={drive} /> },
  ];
  if (drive.state === 'offline') {
    const isMissed = isBenchOnline && (activity !== null || drive.queued_runs > 0);
    return isMissed ? concern('warning', 'Runs wait for this drive, but it is unplugged.') : [];
  }
  if (drive.may_be !== null) {
    const message = `On ${drive.bench}, it has the serial of drive ${drive.may_be}, which has work on another bench.`;
    return concern('warning', message).map((doubt) => ({ ...doubt, action: <MoveButton drive={drive} /> }));
  }
  if (drive.admittable) return concern('warning', `Newly plugged into ${drive.bench}, and not admitted yet.`);
  if (drive.state === 'refused') return concern('warning', `${drive.bench} refuses ${drive.path}: ${drive.reason}`);
  if (activity?.waiting?.reason === 'hold') return concern('warning', 'Its run is on hold.', `/runs/${activity.run}`);
  return [];
}

export function Attention({ benches, drives }: { benches: Bench[]; drives: Drive[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const failures = useList<RunSummary>('/runs?attention=true', { everyMs: 2000 }).data ?? [];
  const store = useResource<Store>('/store', { everyMs: 5000 }).data;
  const online = new Set(benches.filter(({ state }) => state === 'online').map(({ name }) => name));
  const concerns = [
    ...storeConcern(store),
    ...benches.flatMap(benchConcern),
    ...failures.map(runConcern),
    ...drives.flatMap((drive) => driveConcern(drive, online.has(drive.bench ?? ''))),
  ].sort((a, b) => Number(b.tone === 'bad') - Number(a.tone === 'bad'));
  if (concerns.length === 0) return null;
  return (
    <Panel title="Needs attention" actions={failures.length > 1 && <AcknowledgeAll runs={failures} />} flush>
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
