import { useMemo } from 'preact/hooks';
import { useIsOperator } from '../../api/session';
import type { Activity, Drive } from '../../api/types';
import { driveColour } from '../../lib/colours';
import { capitalise, formatCapacity, formatInterface, joinParts, plural } from '../../lib/format';
import { usePreferences } from '../../lib/preferences';
import { useIsNearScreen } from '../../lib/visibility';
import { AcceptanceBadge, DriveName, nameOf, StateBadge } from '../../ui/badges';
import { Progress } from '../../ui/layout';
import { AdmitButton } from '../drives/AdmitButton';
import { describeFinish, describeProgress, Reading, Trend } from './activity';

function Working({ drive, activity, speeds }: { drive: Drive; activity: Activity; speeds: number[] }) {
  const title = joinParts(activity.suite, activity.title);
  return (
    <>
      <a class="clipped" href={`/runs/${activity.run}`} title={title}>
        {title}
      </a>
      <Reading activity={activity} />
      <Trend speeds={speeds} colour={driveColour(drive.id)} />
      <Progress share={activity.progress} label="Progress of the run" />
      <div class="row spread muted small">
        <span>{activity.progress === null ? describeProgress(activity) : describeFinish(activity.remaining_s)}</span>
        {drive.queued_runs > 0 && <span>{drive.queued_runs} queued</span>}
      </div>
    </>
  );
}

function Resting({ drive }: { drive: Drive }) {
  const isOperator = useIsOperator();
  const { last_run: last } = drive;
  return (
    <>
      <p class="muted">
        {drive.reason ? (
          capitalise(drive.reason)
        ) : last ? (
          <>
            Last run: <a href={`/runs/${last.id}`}>{`#${last.id}, ${last.state}`}</a>{' '}
            <AcceptanceBadge acceptance={last.acceptance} />
          </>
        ) : (
          'Not tested yet'
        )}
      </p>
      <div class="row spread card-end">
        {isOperator && drive.state === 'ready' && (
          <a class="button" href={`/queue/new?drives=${drive.id}`}>
            Queue a run
          </a>
        )}
        <AdmitButton drive={drive} />
        {drive.queued_runs > 0 && <span class="muted small">{plural(drive.queued_runs, 'run')} queued</span>}
      </div>
    </>
  );
}

function Content({ drive, speeds }: { drive: Drive; speeds: number[] }) {
  usePreferences();
  const kind = drive.target === 'real' ? formatInterface(drive.interface) : capitalise(drive.target);
  const identity = joinParts(drive.serial, drive.path);
  return (
    <>
      <header>
        <DriveName id={drive.id} name={nameOf(drive)} href={`/drives/${drive.id}`} />
        <span class="muted small clipped identity" title={identity}>
          {identity}
        </span>
        <span class="muted small clipped">{joinParts(kind, formatCapacity(drive.capacity_bytes))}</span>
        <StateBadge state={drive.state} />
      </header>
      {drive.activity ? <Working drive={drive} activity={drive.activity} speeds={speeds} /> : <Resting drive={drive} />}
    </>
  );
}

/** Its content is drawn only near the screen and only when it changed, so hundreds of cards stay smooth. */
export function DriveCard({ drive, speeds }: { drive: Drive; speeds?: number[] }) {
  const [card, isNear] = useIsNearScreen<HTMLElement>();
  const content = useMemo(() => <Content drive={drive} speeds={speeds ?? []} />, [drive, speeds]);
  return (
    <article ref={card} class={drive.activity ? 'drive-card working' : 'drive-card'} aria-label={nameOf(drive)}>
      {isNear ? content : <a href={`/drives/${drive.id}`}>{nameOf(drive)}</a>}
    </article>
  );
}
