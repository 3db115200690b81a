import { API } from '../../api/client';
import type { Import } from '../../api/types';
import { formatSize, formatTime, joinParts } from '../../lib/format';
import { ForOperators } from '../../ui/controls';
import { Page, Panel } from '../../ui/layout';
import { PagedList } from '../../ui/PagedList';
import { Empty } from '../../ui/states';
import { Table, TwoLines, type Column } from '../../ui/Table';
import { FORMAT_TITLES, RunLinks } from './parts';
import { Upload } from './Upload';

const COLUMNS: Column<Import>[] = [
  {
    title: 'File',
    cell: (file) => (
      <TwoLines below={joinParts(FORMAT_TITLES[file.format], formatSize(file.size_bytes))}>
        <span class="anywhere">{file.name ?? `Import ${file.id}`}</span>
      </TwoLines>
    ),
  },
  { title: 'Gave', cell: ({ runs }) => <RunLinks runs={runs} /> },
  {
    title: 'Imported',
    kind: 'optional',
    cell: (file) => <TwoLines below={file.submitter}>{formatTime(file.created_at)}</TwoLines>,
  },
  {
    title: 'Original',
    kind: 'actions',
    cell: ({ id }) => (
      <a class="button" href={`${API}/imports/${id}/original`} download>
        Original
      </a>
    ),
  },
];

export function ImportsPage() {
  const empty = <Empty icon="upload" title="Nothing has been imported" />;
  return (
    <Page title="Imports" subtitle="Results from other programs, kept beside the lab's own and marked as imported.">
      <ForOperators>
        <Upload />
      </ForOperators>
      <Panel title="Imported files" flush>
        <PagedList<Import> path="/imports">
          {(items) => <Table columns={COLUMNS} rows={items} empty={empty} whole />}
        </PagedList>
      </Panel>
    </Page>
  );
}
