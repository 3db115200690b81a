import { lab } from '../../api/live';
import type { Drive } from '../../api/types';
import { naturalOrder } from '../../lib/collections';
import { formatCapacity, formatInterface, joinParts, UNKNOWN } from '../../lib/format';
import { useQuery } from '../../lib/router';
import { useStore } from '../../lib/store';
import { AcceptanceBadge, Badge, DriveName, Marks, nameOf, StateBadge } from '../../ui/badges';
import { ForOperators } from '../../ui/controls';
import { Page, Panel } from '../../ui/layout';
import { DateFilters, SuiteFilter, tagsOf } from '../../ui/SelectionFilters';
import { Empty, Loading } from '../../ui/states';
import { figureColumn, Table, TwoLines, type Column } from '../../ui/Table';
import { AdmitButton } from './AdmitButton';
import { DriveFilters, driveMatches, useWasTested } from './filter';
import { TagButton } from './TagButton';

const COLUMNS: Column<Drive>[] = [
  {
    title: 'Drive',
    sort: nameOf,
    cell: (drive) => (
      <TwoLines
        below={joinParts(
          nameOf(drive) !== drive.model && drive.model,
          (!drive.admittable && drive.serial) || drive.path,
        )}
      >
        <DriveName id={drive.id} name={nameOf(drive)} href={`/drives/${drive.id}`} />
        <Marks target={drive.target} />
      </TwoLines>
    ),
  },
  figureColumn('Capacity', (drive) => drive.capacity_bytes, formatCapacity),
  {
    title: 'Interface',
    sort: (drive) => drive.interface || null,
    kind: 'optional',
    cell: (drive) => formatInterface(drive.interface),
  },
  {
    title: 'Firmware',
    sort: (drive) => drive.firmware || null,
    kind: 'optional',
    cell: (drive) => drive.firmware || UNKNOWN,
  },
  {
    title: 'Tags',
    sort: (drive) => tagsOf(drive).join() || null,
    kind: 'optional',
    cell: (drive) => (
      <div class="row tight">
        {tagsOf(drive).map((tag) => (
          <Badge key={tag}>{tag}</Badge>
        ))}
      </div>
    ),
  },
  { title: 'Bench', sort: (drive) => drive.bench, kind: 'optional', cell: (drive) => drive.bench ?? UNKNOWN },
  {
    title: 'State',
    sort: (drive) => joinParts(drive.state, drive.last_run?.acceptance),
    cell: (drive) => (
      <div class="row">
        <StateBadge state={drive.state} />
        <AcceptanceBadge acceptance={drive.last_run?.acceptance} />
        <AdmitButton drive={drive} />
      </div>
    ),
  },
];

export function DrivesPage() {
  const state = useStore(lab);
  const query = useQuery();
  const wasTested = useWasTested();
  const drives = [...(state?.drives.values() ?? [])]
    .filter((drive) => driveMatches(drive, query) && wasTested(drive))
    .sort((a, b) => naturalOrder(nameOf(a), nameOf(b)));
  const empty = <Empty icon="drive" title={state?.drives.size ? 'No drive matches' : 'No drives yet'} />;
  return (
    <Page
      title="Drives"
      subtitle="Every drive that the lab has seen, plugged in or not."
      actions={
        <ForOperators>
          <TagButton drives={drives} />
        </ForOperators>
      }
    >
      <DriveFilters>
        <SuiteFilter />
        <DateFilters />
      </DriveFilters>
      <Panel flush>
        {state ? <Table columns={COLUMNS} rows={drives} keyOf={({ id }) => id} empty={empty} /> : <Loading />}
      </Panel>
    </Page>
  );
}
