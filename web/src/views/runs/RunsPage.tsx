import { lab } from '../../api/live';
import { useList, useResource, useSettled } from '../../api/resource';
import type { Page as List, RunSummary, Tag } from '../../api/types';
import { capitalise } from '../../lib/format';
import { useQuery, withQuery } from '../../lib/router';
import { Filter, Search, type Option } from '../../ui/controls';
import { Page } from '../../ui/layout';
import { DateFilters, selectableOf, selectionOf, SuiteFilter, TraitFilters } from '../../ui/SelectionFilters';
import { Empty } from '../../ui/states';
import { QueueButton } from '../queue/actions';
import { RunList } from './RunList';

const STATES: Option[] = [
  ['', 'Any state'],
  ...['active', 'done', 'failed', 'cancelled'].map((state): Option => [state, capitalise(state)]),
];

const ACCEPTANCES: Option[] = [
  ['', 'Any acceptance'],
  ...['pass', 'fail', 'undecided', 'pending'].map((word): Option => [word, capitalise(word)]),
];

export function RunsPage() {
  const query = useQuery();
  // Runs may have a bench and firmware that no drive has today.
  const recent = useResource<List<RunSummary>>('/runs?limit=500', { everyMs: 30_000 }).data?.items ?? [];
  const tags = useList<Tag>('/tags', { everyMs: 5000 }).data?.map(({ name }) => name);
  const drives = [...(lab.value?.drives.values() ?? [])].map(selectableOf);
  const selection = selectionOf(query);
  const path = withQuery('/runs', {
    search: useSettled(query('search')),
    state: query('state'),
    acceptance: query('acceptance'),
    ...selection,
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
        <Search label="Search runs" />
        <Filter name="state" label="State" options={STATES} />
        <SuiteFilter />
        <Filter name="acceptance" label="Acceptance" options={ACCEPTANCES} />
        <TraitFilters items={[...drives, ...recent, { model: '', tags }]} />
        <DateFilters />
      </div>
      <RunList title={query('sort') ? 'Sorted' : 'Newest first'} path={path} empty={empty} />
    </Page>
  );
}
