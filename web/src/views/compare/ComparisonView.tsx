// A comparison, a section at a time or all at once. The daemon has ranked it and laid it out.
import { API, get, getAll } from '../../api/client';
import type { Chart, Comparison, Section } from '../../api/types';
import { useLoaded } from '../../api/resource';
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
import { ReportTablePanel, RunName } from './ReportTable';
import { ModeBadge, SaveButton, useSavedComparisons } from './saved';

const ALL = 'all';
const CONCLUSIONS = 'conclusions';
const HEADLINE = 'headline';
/** Shared among the runs of one section: the fewer they are, the more a zoom has to show. */
const POINTS = { shared: 16_000, least: 1200, most: 8000 };

interface Report {
  comparison: Comparison;
  charts: Chart[];
}

async function loadReport(query: Query, section: string, signal: AbortSignal): Promise<Report> {
  const asked = { ...query, sections: section === ALL ? null : section };
  const share = query.runs && section !== ALL ? POINTS.shared / parseIds(String(query.runs)).length : 0;
  const points = Math.round(Math.max(POINTS.least, Math.min(share, POINTS.most)));
  const [comparison, charts] = await Promise.all([
    get<Comparison>(withQuery('/compare', { ...asked, rows: 'false' }), signal),
    getAll<Chart>(withQuery('/compare/charts', { ...asked, points }), signal),
  ]);
  return { comparison, charts };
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
  const isAnswer = section.id === 'lots';
  const opensWithTables = isAnswer || [CONCLUSIONS, HEADLINE].includes(section.id);
  const hasRows =
    section.id !== CONCLUSIONS && section.tables.some(({ columns }) => columns.some(({ chart }) => chart));
  const pictureHref = (chart: Chart, choices: Query) =>
    withQuery(`${API}/compare/charts/${chart.id}`, { ...query, ...choices });
  return (
    <div class="stack">
      {isTitled && <h2 class="section-title">{section.title}</h2>}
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

function ReportView({ report, query, section }: { report: Report; query: Query; section: string }) {
  const { comparison } = report;
  const shown = comparison.sections.filter((each) => each.shown);
  const tabs = [...comparison.sections, { id: ALL, title: 'Everything' }].map(({ id, title }) => ({
    id,
    title,
    href: withQuery('/compare', { ...query, units: null, section: id }),
  }));
  return (
    <>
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

function Actions({
  comparison,
  query,
  hasOwnReference,
}: {
  comparison: Comparison;
  query: Query;
  hasOwnReference: boolean;
}) {
  const runs = comparison.runs.flatMap((run) => run.runs).join();
  const references = comparison.runs.map(({ id, label }): Option => [String(id), `Reference: ${label}`]);
  return (
    <>
      <GroupSelect value={comparison.group} />
      <Select
        label="Reference drive"
        options={hasOwnReference ? references : [['', 'No reference drive'], ...references]}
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
        <SaveButton comparison={comparison} />
      </ForOperators>
      <ExportButton query={query} sections={comparison.sections} />
    </>
  );
}

export function ComparisonView() {
  const asked = useQuery();
  const { units } = usePreferences();
  const section = asked('section') || openingSections(asked('group'));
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
  };
  const saved = useSavedComparisons().find(({ name }) => name === query.name);
  const report = useLoaded(withQuery(section, query), (signal) => loadReport(query, section, signal), {
    keepPrevious: true,
    everyMs: 15_000,
  });
  const comparison = report.data?.comparison;
  const title = comparison?.title ?? 'Comparison';
  return (
    <Page
      title={title}
      heading={saved && [title, <ModeBadge key="mode" mode={saved.mode} />]}
      parent={{ title: 'Compare', href: '/compare' }}
      actions={comparison && <Actions comparison={comparison} query={query} hasOwnReference={!!saved?.reference} />}
    >
      <div class="stack comparison" aria-busy={report.outdated}>
        <Loaded resource={report}>{(loaded) => <ReportView report={loaded} query={query} section={section} />}</Loaded>
      </div>
    </Page>
  );
}
