import { API } from '../../api/client';
import type { AuditEntry, Facts } from '../../api/types';
import { formatTime } from '../../lib/format';
import { changeQuery, useQuery, withQuery } from '../../lib/router';
import { describeFacts } from '../../ui/Facts';
import { Icon } from '../../ui/Icon';
import { Page, Panel } from '../../ui/layout';
import { PagedList } from '../../ui/PagedList';
import { Empty } from '../../ui/states';
import { Table, type Column } from '../../ui/Table';

const FILTERS = ['actor', 'action', 'subject'] as const;

function filterColumn(key: (typeof FILTERS)[number], title: string): Column<AuditEntry> {
  const cell = ({ [key]: value }: AuditEntry) =>
    value && (
      <button class="link" title={`Show only ${value}`} onClick={() => changeQuery({ [key]: value })}>
        {value}
      </button>
    );
  return { title, cell };
}

/** Lists of numbers are ids, which would otherwise read as counts. */
function describeDetail(detail: Facts | null): string {
  const markIds = (value: unknown) =>
    Array.isArray(value) ? value.map((item: unknown) => (typeof item === 'number' ? `#${item}` : item)) : value;
  return describeFacts(Object.fromEntries(Object.entries(detail ?? {}).map(([key, value]) => [key, markIds(value)])));
}

const COLUMNS: Column<AuditEntry>[] = [
  {
    title: 'Time',
    cell: ({ time }) => (
      <time class="unbroken" dateTime={time} title={time}>
        {formatTime(time)}
      </time>
    ),
  },
  filterColumn('actor', 'Who'),
  filterColumn('action', 'Did'),
  filterColumn('subject', 'To'),
  {
    title: 'Detail',
    kind: 'optional',
    cell: ({ detail }) => <span class="muted anywhere">{describeDetail(detail)}</span>,
  },
];

export function AuditPage() {
  const query = useQuery();
  const active = FILTERS.filter(query);
  const path = withQuery('/audit', Object.fromEntries(active.map((key) => [key, query(key)])));
  const backup = (
    <a class="button" href={`${API}/backup`} download>
      <Icon name="download" /> Back up the lab
    </a>
  );
  return (
    <Page title="Audit log" subtitle="Who changed what, newest first. Click a value to filter by it." actions={backup}>
      {active.length > 0 && (
        <div class="row">
          {active.map((key) => (
            <button key={key} title="Remove this filter" onClick={() => changeQuery({ [key]: null })}>
              {key}: {query(key)} <Icon name="close" />
            </button>
          ))}
        </div>
      )}
      <Panel flush>
        <PagedList<AuditEntry> path={path}>
          {(items) => <Table columns={COLUMNS} rows={items} empty={<Empty icon="audit" title="No entries" />} whole />}
        </PagedList>
      </Panel>
    </Page>
  );
}
