import { named } from '../../api/client';
import { useList } from '../../api/resource';
import type { League } from '../../api/types';
import { plural } from '../../lib/format';
import { Panel } from '../../ui/layout';

export function LeagueList() {
  const leagues = useList<League>('/leagues', { everyMs: 15_000 }).data ?? [];
  if (leagues.length === 0) return null;
  return (
    <Panel title="League tables" subtitle="Every drive that has run a suite, ranked by its score.">
      <div class="row">
        {leagues.map(({ suite, drives }) => (
          <a key={suite} class="button" href={named('/leagues', suite)}>
            {suite} <span class="muted">{plural(drives, 'drive')}</span>
          </a>
        ))}
      </div>
    </Panel>
  );
}
