import { useList, useSettled } from '../../api/resource';
import type { SuiteSummary } from '../../api/types';
import { capitalise } from '../../lib/format';
import { useQuery, withQuery } from '../../lib/router';
import { Filter, Search, type Option } from '../../ui/controls';
import { Page } from '../../ui/layout';
import { Empty } from '../../ui/states';
import { QueueButton } from '../queue/actions';
import { RunList } from './RunList';

const STATES: Option[] = [
  ['', 'Any state'],
  ...['active', 'done', 'failed', 'cancelled'].map((state): Option => [state, capitalise(state)]),
];

export function RunsPage() {
  const query = useQuery();
  const suites = useList<SuiteSummary>('/suites').data ?? [];
  const path = withQuery('/runs', {
    search: useSettled(query('search')),
    state: query('state'),
    suite: query('suite'),
  });
  const empty =
    path === '/runs' ? (
      <Empty icon="runs" title="No runs yet">
        Runs appear here as they are queued or imported.
      </Empty>
    ) : (
      <Empty icon="search" title="No run matches" />
    );
  return (
    <Page title="Runs" actions={<QueueButton />}>
      <div class="row">
        <Search label="Search by drive" />
        <Filter name="state" label="State" options={STATES} />
        <Filter
          name="suite"
          label="Suite"
          options={[['', 'Any suite'], ...suites.map(({ name }): Option => [name, name])]}
        />
      </div>
      <RunList title="Newest first" path={path} empty={empty} />
    </Page>
  );
}
