// The standing table of every drive that has run a suite.
import { API, ApiError, get, getAll, named } from '../../api/client';
import { useList, useLoaded } from '../../api/resource';
import type { Chart, Comparison, SuiteSummary } from '../../api/types';
import { ChartGrid } from '../../charts/ChartFigure';
import { usePreferences } from '../../lib/preferences';
import { navigate, useQuery, withQuery, type Query } from '../../lib/router';
import { Notices } from '../../ui/badges';
import { Filter, Select, type Option } from '../../ui/controls';
import { Page } from '../../ui/layout';
import { Empty, Loaded } from '../../ui/states';
import { ExportButton } from '../compare/ExportButton';
import { ReportTablePanel } from '../compare/ReportTable';
import { Summary } from './Summary';

const TARGETS: Option[] = [
  ['', 'Real drives, if any'],
  ['real', 'Real drives'],
  ['stand-in', 'Stand-ins'],
  ['simulated', 'Simulated drives'],
];

interface League {
  comparison: Comparison;
  charts: Chart[];
}

async function loadLeague(query: Query, signal: AbortSignal): Promise<League> {
  const path = withQuery('/compare', { ...query, sections: 'conclusions,headline', rows: 'false' });
  const comparison = await get<Comparison>(path, signal);
  const charts = await getAll<Chart>(withQuery('/compare/charts', { ...query, sections: 'conclusions' }), signal);
  return { comparison, charts };
}

function LeagueBody({ league: { comparison, charts }, query }: { league: League; query: Query }) {
  const pictureHref = (chart: Chart, choices: Query) =>
    withQuery(`${API}/compare/charts/${chart.id}`, { ...query, ...choices });
  const shown = comparison.sections.filter((section) => section.shown);
  const [first, ...others] = shown
    .flatMap(({ tables }) => tables)
    .map((table) => <ReportTablePanel key={table.id} table={table} comparison={comparison} query={query} />);
  return (
    <>
      <Notices title="Read with care" notices={comparison.notes} />
      {shown[0] && <Summary section={shown[0]} comparison={comparison} />}
      {first}
      <ChartGrid charts={charts} pictureHref={pictureHref} />
      {others}
    </>
  );
}

export function LeaguePage({ suite }: { suite: string }) {
  const asked = useQuery();
  const { units } = usePreferences();
  const query = { league: suite, target: asked('target'), weights: asked('weights'), units };
  const suites = useList<SuiteSummary>('/suites').data ?? [];
  const league = useLoaded(withQuery('league', query), (signal) => loadLeague(query, signal), {
    keepPrevious: true,
    everyMs: 15_000,
  });
  const isEmpty = league.error instanceof ApiError && league.error.status === 404;
  const target = league.data && !isEmpty ? `${league.data.comparison.runs[0]?.target} ` : '';
  const grouping = league.data?.comparison.group === 'model' ? ' They are many, so each model has one row.' : '';
  const actions = (
    <>
      <Select
        label="Suite"
        options={[...new Set([suite, ...suites.map(({ name }) => name)])].map((name): Option => [name, name])}
        value={suite}
        onChange={(name) => navigate(named('/leagues', name))}
      />
      <Filter name="target" label="Kind of drive" options={TARGETS} />
      {league.data && !isEmpty && <ExportButton query={query} sections={league.data.comparison.sections} />}
    </>
  );
  return (
    <Page
      title={`League table of ${suite}`}
      subtitle={`Every ${target}drive that has run this suite, by its newest finished run.${grouping}`}
      parent={{ title: 'Compare', href: '/compare' }}
      actions={actions}
    >
      <div class="stack comparison" aria-busy={league.outdated}>
        {isEmpty ? (
          <Empty icon="compare" title="No such drive has finished this suite yet" />
        ) : (
          <Loaded resource={league}>{(loaded) => <LeagueBody league={loaded} query={query} />}</Loaded>
        )}
      </div>
    </Page>
  );
}
