// All that is known of one result.
import { API } from '../../api/client';
import { useResource } from '../../api/resource';
import type { Chart, Kind, Metric, Result } from '../../api/types';
import { ChartGrid } from '../../charts/ChartFigure';
import { formatDuration, humanise, joinParts } from '../../lib/format';
import { usePreferences } from '../../lib/preferences';
import { withQuery, type Query } from '../../lib/router';
import { Notices } from '../../ui/badges';
import { ForOperators } from '../../ui/controls';
import { FactList, type Entry } from '../../ui/Facts';
import { Loaded } from '../../ui/states';
import { DamageMap } from './DamageMap';
import { DeathPanel } from './DeathPanel';
import { describeMetric, describeWord, possibleMetricsOf } from './result';
import { ResultEdits } from './ResultEdits';
import { useResultCharts } from './useResultCharts';

function withCorrection(result: Result, name: string, text: string, describe: (computed: number | string) => string) {
  const correction = result.corrections[name];
  if (!correction) return text;
  const { computed, note } = correction;
  return `${text} (corrected from ${computed === null ? 'nothing' : describe(computed)}${note ? `: ${note}` : ''})`;
}

function verdictEntry(result: Result, kind: Kind | undefined, name: string, word: string): Entry {
  const verdict = kind?.verdicts.find((one) => one.name === name);
  const describe = (value: number | string) => describeWord(verdict, String(value));
  return [verdict?.title ?? humanise(name), withCorrection(result, name, describe(word), describe)];
}

/** The reason stands in the place of an absent figure, and beside one that is not ranked. */
function metricEntry(result: Result, metric: Metric): Entry {
  const value = result.metrics[metric.name];
  const reason = result.reasons[metric.name];
  if (value == null) return [metric.title, reason];
  const describe = (figure: number | string) => describeMetric(result, metric, Number(figure));
  return [metric.title, joinParts(withCorrection(result, metric.name, describe(value), describe), reason)];
}

function figuresOf(result: Result, kind?: Kind): Entry[] {
  return [
    ...Object.entries(result.verdicts).map(([name, word]) => verdictEntry(result, kind, name, word)),
    ...possibleMetricsOf(result, kind).map((metric) => metricEntry(result, metric)),
    ['Pause before it', result.pause_s !== null && formatDuration(result.pause_s)],
  ];
}

function Attempts({ result }: { result: Result }) {
  const { data } = useResource<Result>(`/results/${result.id}`);
  const entries = data?.attempts?.map(({ attempt, state, reason }): Entry => [
    `Attempt ${attempt}`,
    joinParts(state, reason),
  ]);
  return <FactList entries={entries ?? []} />;
}

function ResultCharts({ result }: { result: Result }) {
  const { units } = usePreferences();
  const path = `/results/${result.id}/charts`;
  const charts = useResultCharts(result);
  const pictureHref = (chart: Chart, choices: Query) => withQuery(`${API}${path}/${chart.id}`, { ...choices, units });
  return <Loaded resource={charts}>{(items) => <ChartGrid charts={items} pictureHref={pictureHref} />}</Loaded>;
}

export function ResultDetail({ result, kind }: { result: Result; kind?: Kind }) {
  const hasRun = result.state !== 'pending' && result.state !== 'skipped';
  return (
    <div class="result-detail stack">
      <Notices title="Reasons for doubt" notices={result.flags} />
      <Notices title="Deviations from the lab's method" notices={result.deviations} />
      <DamageMap result={result} />
      <DeathPanel result={result} />
      {hasRun ? <ResultCharts key={result.state} result={result} /> : <p class="muted">Nothing was measured.</p>}
      <div class="columns">
        <FactList entries={figuresOf(result, kind)} />
      </div>
      {result.attempt > 1 && <Attempts result={result} />}
      {hasRun && (
        <div class="row">
          <ForOperators>{result.state === 'done' && <ResultEdits result={result} kind={kind} />} </ForOperators>
          {kind && (
            <a class="button" href={`${API}/results/${result.id}/samples.csv`} download>
              Samples as CSV
            </a>
          )}
        </div>
      )}
    </div>
  );
}
