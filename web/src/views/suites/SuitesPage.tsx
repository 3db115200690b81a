import { named } from '../../api/client';
import { useList } from '../../api/resource';
import type { SuiteSummary } from '../../api/types';
import { Badge } from '../../ui/badges';
import { ForOperators } from '../../ui/controls';
import { Icon } from '../../ui/Icon';
import { Page, Panel } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { Table, TwoLines, type Column } from '../../ui/Table';

const COLUMNS: Column<SuiteSummary>[] = [
  {
    title: 'Name',
    sort: ({ name }) => name,
    cell: ({ name }) => (
      <a class="unbroken" href={named('/suites', name)}>
        {name}
      </a>
    ),
  },
  {
    title: 'Title',
    sort: ({ title }) => title,
    cell: ({ title, description }) => <TwoLines below={description}>{title}</TwoLines>,
  },
  { title: 'Tests', sort: ({ tests }) => tests, kind: 'number', cell: ({ tests }) => tests },
  {
    title: 'Origin',
    sort: ({ version }) => version,
    kind: 'optional',
    cell: (suite) => (suite.built_in ? <Badge>Built in</Badge> : <Badge tone="info">Version {suite.version}</Badge>),
  },
];

export function SuitesPage() {
  const suites = useList<SuiteSummary>('/suites');
  const create = (
    <ForOperators>
      <a class="button primary" href="/suites/~new">
        <Icon name="plus" /> New suite
      </a>
    </ForOperators>
  );
  return (
    <Page title="Suites" subtitle="A suite is a list of tests and the method that they are run by." actions={create}>
      <Panel flush>
        <Loaded resource={suites}>{(items) => <Table columns={COLUMNS} rows={items} />}</Loaded>
      </Panel>
    </Page>
  );
}
