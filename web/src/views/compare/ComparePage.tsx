import { useQuery } from '../../lib/router';
import { Page } from '../../ui/layout';
import { LeagueList } from '../conclusions/LeagueList';
import { ComparisonView } from './ComparisonView';
import { RunPicker } from './RunPicker';
import { SavedList } from './saved';

export function ComparePage() {
  const query = useQuery();
  // The picker keeps its own filters in the URL too, so a selection is compared only with a grouping.
  if ((query('runs') || query('name') || query('group')) && !query('pick')) return <ComparisonView />;
  return (
    <Page title="Compare" subtitle="Put runs side by side, and export them for a review.">
      <LeagueList />
      <SavedList />
      <RunPicker />
    </Page>
  );
}
