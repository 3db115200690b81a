// A comparison, a section at a time or all at once. The daemon has ranked it and laid it out.
import { useEffect } from 'preact/hooks';
import { API, ApiError, get, getAll, named } from '../../api/client';
import type { Chart, Comparison, SavedComparison, Section } from '../../api/types';
import { useLoaded, useResource } from '../../api/resource';
import { ChartGrid } from '../../charts/ChartFigure';
import { capitalise } from '../../lib/format';
import { usePreferences } from '../../lib/preferences';
import { changeQuery, parseIds, useQuery, withQuery, type Query } from '../../lib/router';
import { Badge, Notices } from '../../ui/badges';
import { ForOperators, Select, type Option } from '../../ui/controls';
import { Page, Panel, Tabs } from '../../ui/layout';
import { selectionOf } from '../../ui/SelectionFilters';
import { Empty, Loaded } from '../../ui/states';
import { Assessments } from '../conclusions/Assessments';
import { Summary } from '../conclusions/Summary';
import { AnyChart } from './AnyChart';
import { ExportButton } from './ExportButton';
import { GroupSelect, openingSections } from './grouping';
import { LinkNotices } from './LinkNotices';
import { ReportTablePanel, RunName } from './ReportTable';
import { SaveButton } from './SaveButton';
import { ModeBadge } from './saved';

const ALL = 'all';
const CONCLUSIONS = 'conclusions';
const HEADLINE = 'headline';
/** Shared among the runs of one section: the fewer they are, the more a zoom has to show. */
const POINTS = { shared: 16_000, least: 1200, most: 8000 };

interface Report {
  comparison: Comparison;
  charts: Chart[];
  /** That it answers. */
  query: Query;
}

async function loadReport(query: Query, section: string, signal: AbortSignal): Promise<Report> {
  const asked = { ...query, sections: section === ALL ? null : section };
  const share = query.runs && section !== ALL ? POINTS.shared / parseIds(String(query.runs)).length : 0;
  const points = Math.round(Math.max(POINTS.least, Math.min(share, POINTS.most)));
  const [comparison, charts] = await Promise.all([
    get<Comparison>(withQuery('/compare', { ...asked, rows: 'false' }), signal),
    getAll<Chart>(withQuery('/compare/charts', { ...asked, points }), signal),
  ]);
  return { comparison, charts, query };
}

function Findings({ section, comparison }: { section: Section; comparison: Comparison }) {
  if (section.findings.length === 0) return null;
  return (
    <Panel title="Findings" flush>
      <ul class="lines findings">
        {section.findings.map((finding, index) => {
          const run = comparison.runs.find(({ id }) => id === finding.run);
          return (
            <li key={index}>
              {run && <RunName run={run} />}
              <span>
                {finding.result ? (
                  <a href={`/runs/${finding.run}?result=${finding.result}`}>{finding.title}</a>
                ) : (
                  finding.title
                )}
                : {finding.text}
              </span>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}

function NothingIn({ section }: { section: Section }) {
  if (section.id !== 'specs') return <Empty icon="compare" title="These runs have nothing in this section" />;
  return (
    <Empty icon="drive" title="No spec sheet states anything yet">
      Claims and prices are entered on each <a href="/drives">drive's page</a>, or <a href="/imports">imported</a>.
    </Empty>
  );
}

function SectionView({
  section,
  report,
  query,
  isTitled,
}: {
  section: Section;
  report: Report;
  query: Query;
  isTitled: boolean;
}) {
  const charts = report.charts.filter((chart) => chart.section === section.id);
  const tables = section.tables.map((table) => (
    <ReportTablePanel key={table.id} table={table} comparison={report.comparison} query={query} />
  ));
  const findings = <Findings section={section} comparison={report.comparison} />;
  const isEmpty = [tables, charts, section.findings, section.summary ?? []].every(({ length }) => length === 0);
  const isAnswer = section.id === 'lots';
  const opensWithTables = isAnswer || [CONCLUSIONS, HEADLINE].includes(section.id);
  const hasRows =
    section.id !== CONCLUSIONS && section.tables.some(({ columns }) => columns.some(({ chart }) => chart));
  const pictureHref = (chart: Chart, choices: Query) =>
    withQuery(`${API}/compare/charts/${chart.id}`, { ...query, ...choices });
  return (
    <div class="stack">
      {isTitled && <h2 class="section-title">{section.title}</h2>}
      {isEmpty && <NothingIn section={section} />}
      {isAnswer && findings}
      <Summary section={section} comparison={report.comparison} />
      {opensWithTables && tables}
      <ChartGrid charts={charts} pictureHref={pictureHref} />
      {!opensWithTables && tables}
      <Assessments items={section.assessments ?? []} comparison={report.comparison} />
      {!isAnswer && findings}
      {!isTitled && hasRows && <AnyChart section={section.id} query={query} pictureHref={pictureHref} />}
    </div>
  );
}

function Participants({ comparison }: { comparison: Comparison }) {
  return (
    <ul class="participants" aria-label="Runs compared">
      {comparison.runs.map((run) => (
        <li key={run.id}>
          <RunName run={run} />
          {run.id === comparison.reference && <Badge tone="info">Reference</Badge>}
          {run.marks.map((mark) => (
            <Badge key={mark} tone={mark === 'nonstandard' ? 'warning' : 'neutral'}>
              {capitalise(mark)}
            </Badge>
          ))}
        </li>
      ))}
    </ul>
  );
}

const isSavedWith = (saved: SavedComparison | undefined, section: string) =>
  !saved?.sections.length || saved.sections.includes(section);

interface ViewProps {
  report: Report;
  query: Query;
  section: string;
  saved?: SavedComparison;
}

function ReportView({ report, query, section, saved }: ViewProps) {
  const { comparison } = report;
  const shown = comparison.sections.filter((each) => each.shown);
  const offered = comparison.sections.filter(({ id }) => isSavedWith(saved, id));
  const tabs = [...offered, { id: ALL, title: 'Everything' }].map(({ id, title }) => ({
    id,
    title,
    href: withQuery('/compare', { ...query, skip_missing: null, section: id }),
  }));
  return (
    <>
      <LinkNotices comparison={comparison} query={report.query} />
      <Participants comparison={comparison} />
      <Notices title="Read with care" notices={comparison.notes} />
      {comparison.intervals && <p class="muted small">{comparison.intervals}</p>}
      <Tabs tabs={tabs} current={section === ALL ? ALL : (shown[0]?.id ?? section)} />
      {shown.map((each) => (
        <SectionView key={each.id} section={each} report={report} query={query} isTitled={shown.length > 1} />
      ))}
      {shown.length === 0 && (
        <Empty icon="compare" title="These runs have nothing in this section">
          Choose another one above.
        </Empty>
      )}
    </>
  );
}

interface ActionProps {
  comparison: Comparison;
  query: Query;
  saved?: SavedComparison;
  /** The comparison still answers the query before this one. */
  isOutdated: boolean;
}

function Actions({ comparison, query, saved, isOutdated }: ActionProps) {
  const runs = comparison.runs.flatMap((run) => run.runs).join();
  const references = comparison.runs.map(({ id, label }): Option => [String(id), `Reference: ${label}`]);
  return (
    <>
      <GroupSelect value={comparison.group} />
      <Select
        label="Reference drive"
        options={saved?.reference ? references : [['', 'No reference drive'], ...references]}
        value={String(comparison.reference ?? '')}
        onChange={(reference) => changeQuery({ reference })}
      />
      <a
        class="button"
        href={withQuery('/compare', { runs, reference: comparison.reference, group: comparison.group, pick: true })}
      >
        Change runs
      </a>
      <ForOperators>
        <SaveButton comparison={comparison} query={query} saved={saved} isOutdated={isOutdated} />
      </ForOperators>
      <ExportButton query={query} sections={comparison.sections} saved={saved} />
    </>
  );
}

/** The page waits for it, since it has a say in the units and the first section. */
function useSaved(name: string, hasUnits: boolean) {
  const { data: saved, error } = useResource<SavedComparison>(name ? named('/comparisons', name) : null, {
    everyMs: 5000,
  });
  useEffect(() => {
    if (saved && !hasUnits) changeQuery({ units: saved.units });
  }, [saved, hasUnits]);
  return { saved, isSettled: !name || error !== undefined || (saved !== undefined && hasUnits) };
}

function firstSections(group: string, saved?: SavedComparison): string {
  const usual = openingSections(group || (saved?.group ?? '')).split(',');
  return usual.filter((id) => isSavedWith(saved, id)).join() || (saved?.sections[0] ?? '');
}

export function ComparisonView() {
  const asked = useQuery();
  const { units } = usePreferences();
  const { saved, isSettled } = useSaved(asked('name'), asked('units') !== '');
  const section = asked('section') || firstSections(asked('group'), saved);
  const query = {
    runs: asked('runs'),
    name: asked('name'),
    ...selectionOf(asked),
    all: asked('all'),
    group: asked('group'),
    reference: asked('reference'),
    weights: asked('weights'),
    title: asked('title'),
    units,
    skip_missing: true,
  };
  const report = useLoaded(
    isSettled ? withQuery(section, query) : null,
    (signal) => loadReport(query, section, signal),
    {
      keepPrevious: true,
      everyMs: 15_000,
    },
  );
  const comparison = report.data?.comparison;
  const isGone = report.error instanceof ApiError && report.error.status === 404;
  const title = comparison?.title ?? 'Comparison';
  return (
    <Page
      title={title}
      heading={saved && [title, <ModeBadge key="mode" mode={saved.mode} />]}
      parent={{ title: 'Compare', href: '/compare' }}
      actions={
        comparison && <Actions comparison={comparison} query={query} saved={saved} isOutdated={report.outdated} />
      }
    >
      <div class="stack comparison" aria-busy={report.outdated}>
        <Loaded resource={report}>
          {(loaded) => <ReportView report={loaded} query={query} section={section} saved={saved} />}
        </Loaded>
        {isGone && <a href="/compare">Choose other runs</a>}
      </div>
    </Page>
  );
}
