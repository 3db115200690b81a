// The means of a run's repeats, each with its 95% interval.
import type { Kind, Result } from '../../api/types';
import { joinParts, plural } from '../../lib/format';
import { Panel } from '../../ui/layout';
import { describeMetric, possibleMetricsOf, type ShownMetric } from './result';

function Mean({ result, metric }: { result: Result; metric: ShownMetric }) {
  const over = result.over_repeats?.[metric.name];
  if (!over) return null;
  const margin = over.high - over.value;
  const spread = margin > 0 ? `± ${describeMetric(result, metric, margin)}` : 'each time';
  return (
    <span>
      <strong class="block">{describeMetric(result, metric, over.value)}</strong>
      <span class="small block">{joinParts(spread, plural(over.n, 'repeat'))}</span>
      <span class="muted small">{metric.title}</span>
    </span>
  );
}

export function RepeatsPanel({ results, kinds }: { results: Result[]; kinds: Kind[] }) {
  const kindOf = (result: Result) => kinds.find(({ name }) => name === result.kind);
  const mainMetricsOf = (result: Result) => possibleMetricsOf(result, kindOf(result)).filter(({ main }) => main);
  const repeated = results.filter((result) => mainMetricsOf(result).some(({ name }) => result.over_repeats?.[name]));
  if (repeated.length === 0) return null;
  return (
    <Panel title="Means of the repeats" subtitle="Each with its 95% interval." flush>
      <ul class="lines">
        {repeated.map((result) => (
          <li key={result.id} class="row">
            <strong class="result-text">{result.title}</strong>
            <span class="result-figures means">
              {mainMetricsOf(result).map((metric) => (
                <Mean key={metric.name} result={result} metric={metric} />
              ))}
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
