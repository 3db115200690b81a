import type { Drive } from '../../api/types';
import { matchesSearch } from '../../lib/collections';
import { changeQuery, useQuery } from '../../lib/router';
import { Search, Segments, type Option } from '../../ui/controls';

const STATES: Option[] = [
  ['', 'All'],
  ['busy', 'Busy'],
  ['ready', 'Ready'],
  ['refused', 'Refused'],
  ['offline', 'Offline'],
];

/** By the `search` and `state` of the URL. */
export function driveMatches(drive: Drive, query: (key: string) => string): boolean {
  const { label, model, serial, firmware, bench, path, spec } = drive;
  const texts = [label, model, serial, firmware, drive.interface, bench, path, spec.tags];
  return (!query('state') || drive.state === query('state')) && matchesSearch(query('search'), texts);
}

export function DriveFilters() {
  const state = useQuery()('state');
  return (
    <div class="row">
      <Search label="Search drives" />
      <Segments label="State" options={STATES} value={state} onChange={(value) => changeQuery({ state: value })} />
    </div>
  );
}
