import { lab } from '../../api/live';
import type { Drive } from '../../api/types';
import { matchesSearch } from '../../lib/collections';
import { changeQuery, useQuery } from '../../lib/router';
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

export function DriveFilters() {
  const state = useQuery()('state');
  return (
    <div class="row">
      <Search label="Search drives" />
      <Segments label="State" options={STATES} value={state} onChange={(value) => changeQuery({ state: value })} />
      <DriveTraitFilters />
    </div>
  );
}
