import { useLiveDrive } from '../../api/live';
import { useResource } from '../../api/resource';
import type { Drive, DriveDetail } from '../../api/types';
import { capitalise, formatCapacity, formatInterface, formatTime, joinParts, UNKNOWN } from '../../lib/format';
import { AcceptanceBadge, DriveName, Marks, nameOf, StateBadge } from '../../ui/badges';
import { FactList, factEntries, type Entry } from '../../ui/Facts';
import { Page, Panel } from '../../ui/layout';
import { Callout, Empty, Loaded } from '../../ui/states';
import { Table, type Column } from '../../ui/Table';
import { LivePanel } from '../lab/LiveChart';
import { canTakeRuns, QueueButton } from '../queue/actions';
import { RunList } from '../runs/RunList';
import { AdmitButton } from './AdmitButton';
import { HealthHistory } from './HealthHistory';
import { ImportedDriveActions } from './ImportedDrive';
import { SpecSheet } from './SpecSheet';

const HISTORY: Column<DriveDetail['history'][number]>[] = [
  { title: 'Since', cell: ({ since }) => formatTime(since) },
  { title: 'Bench', cell: ({ bench }) => bench ?? UNKNOWN },
  { title: 'Firmware', cell: ({ firmware }) => firmware || UNKNOWN },
];

function identityOf(drive: DriveDetail): Entry[] {
  const known: Entry[] = [
    ['Model', drive.model],
    ['Serial', drive.admittable ? 'Shown once it is admitted' : drive.serial],
    ['Firmware', drive.firmware],
    ['Capacity', formatCapacity(drive.capacity_bytes)],
    ['Interface', formatInterface(drive.interface)],
    ['Bench', drive.bench],
    ['Path', drive.path],
  ];
  return [...known, ...factEntries(drive.facts).filter(([name]) => !known.some(([other]) => other === name))];
}

function DriveBody({ drive, now }: { drive: DriveDetail; now: Drive }) {
  return (
    <>
      {now.reason && <Callout tone={now.state === 'refused' ? 'warning' : 'neutral'}>{capitalise(now.reason)}</Callout>}
      {now.activity && <LivePanel drive={drive.id} activity={now.activity} />}
      <div class="halves">
        <SpecSheet drive={drive} />
        <div class="stack">
          <Panel title="Identity">
            <FactList entries={identityOf(drive)} />
          </Panel>
          {drive.history.length > 0 && (
            <Panel title="History" subtitle="Each change of bench or firmware." flush>
              <Table columns={HISTORY} rows={drive.history} />
            </Panel>
          )}
        </div>
      </div>
      <HealthHistory drive={drive.id} />
      <RunList
        title="Runs"
        path={`/runs?drive=${drive.id}`}
        empty={<Empty icon="runs" title="No runs on this drive yet" />}
      />
    </>
  );
}

export function DrivePage({ id }: { id: number }) {
  const resource = useResource<DriveDetail>(`/drives/${id}`);
  const live = useLiveDrive(id);
  const drive = resource.data;
  const now = live ?? drive;
  return (
    <Page
      title={drive ? nameOf(drive) : `Drive ${id}`}
      parent={{ title: 'Drives', href: '/drives' }}
      heading={
        drive &&
        now && (
          <>
            <DriveName id={id} name={nameOf(drive)} />
            <StateBadge state={now.state} />
            <AcceptanceBadge acceptance={now.last_run?.acceptance} />
            <Marks target={drive.target} />
          </>
        )
      }
      subtitle={
        drive &&
        joinParts(
          nameOf(drive) !== drive.model && drive.model,
          formatCapacity(drive.capacity_bytes),
          drive.bench && `on ${drive.bench}`,
        )
      }
      actions={
        now && (
          <>
            <AdmitButton drive={now} />
            {drive && <ImportedDriveActions drive={drive} />}
            {canTakeRuns(now) && <QueueButton query={{ drives: id }} />}
          </>
        )
      }
    >
      <Loaded resource={resource}>{(detail) => <DriveBody drive={detail} now={now ?? detail} />}</Loaded>
    </Page>
  );
}
