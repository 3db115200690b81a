import { API } from '../../api/client';
import type { AuditEntry } from '../../api/types';
import { formatTime } from '../../lib/format';
import { changeQuery, useQuery, withQuery } from '../../lib/router';
import { Icon } from '../../ui/Icon';
import { Page, Panel } from '../../ui/layout';
import { PagedList } from '../../ui/PagedList';
import { Empty } from '../../ui/states';
import { Table, type Column } from '../../ui/Table';
import { describeDetail } from './details';

const FILTERS = ['actor', 'action', 'subject'] as const;

function filterColumn(key: (typeof FILTERS)[number], title: string): Column<AuditEntry> {
  const cell = ({ [key]: value }: AuditEntry) =>
    value && (
      <button class="link" title={`Show only ${value}`} onClick={() => changeQuery({ [key]: value })}>
        {value}
      </button>
    );
  return { title, cell, sort: (entry) => entry[key] };
}

const COLUMNS: Column<AuditEntry>[] = [
  {
    title: 'Time',
    sort: ({ id }) => id,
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
    cell: ({ action, detail }) => <span class="muted anywhere">{describeDetail(action, detail)}</span>,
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
          {(items) => (
            <Table columns={COLUMNS} rows={items} empty={<Empty icon="audit" title="No entries" />} whole stacks />
          )}
        </PagedList>
      </Panel>
    </Page>
  );
}
