import type { ComponentChildren } from 'preact';
import { lab } from '../../api/live';
import { useList } from '../../api/resource';
import type { Drive } from '../../api/types';
import { matchesSearch } from '../../lib/collections';
import { changeQuery, useQuery, withQuery } from '../../lib/router';
import { Search, Segments, type Option } from '../../ui/controls';
import { hasChosenTraits, selectableOf, TraitFilters } from '../../ui/SelectionFilters';

const STATES: Option[] = [
  ['', 'All'],
  ['busy', 'Busy'],
  ['ready', 'Ready'],
  ['refused', 'Refused'],
  ['offline', 'Offline'],
];

/** By the `search`, `state` and traits of the URL. */
export function driveMatches(drive: Drive, query: (key: string) => string): boolean {
  const { label, model, serial, firmware, bench, path, spec } = drive;
  const texts = [label, model, serial, firmware, drive.interface, bench, path, spec.tags];
  if (query('state') && drive.state !== query('state')) return false;
  return hasChosenTraits(selectableOf(drive), query) && matchesSearch(query('search'), texts);
}

export const DriveTraitFilters = () => (
  <TraitFilters items={[...(lab.value?.drives.values() ?? [])].map(selectableOf)} />
);

/** By the URL's `suite` and dates, which only the daemon can hold against a drive's runs. */
export function useWasTested(): (drive: Drive) => boolean {
  const query = useQuery();
  const path = withQuery('/drives', { suite: query('suite'), since: query('since'), until: query('until') });
  const isAsked = path !== '/drives';
  const tested = useList<Drive>(isAsked ? path : null, { everyMs: 5000 });
  const ids = new Set(tested.data?.map(({ id }) => id));
  return (drive) => !isAsked || ids.has(drive.id);
}

export function DriveFilters({ children }: { children?: ComponentChildren }) {
  const state = useQuery()('state');
  return (
    <div class="row">
      <Search label="Search drives" />
      <Segments label="State" options={STATES} value={state} onChange={(value) => changeQuery({ state: value })} />
      <DriveTraitFilters />
      {children}
    </div>
  );
}
