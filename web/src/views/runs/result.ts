// What the views of one result share.
import { change } from '../../api/client';
import type { Kind, Metric, Result } from '../../api/types';
import { formatMetric, humanise } from '../../lib/format';

export const editResult = (result: Result, changes: object) => change('PATCH', `/results/${result.id}`, changes);

export interface ShownMetric extends Metric {
  /** Of a kind that is always in these units, whatever the preference. */
  system?: 'decimal';
}

export const describeMetric = (result: Result, metric: ShownMetric, value = result.metrics[metric.name]) =>
  formatMetric(value, metric.unit, metric.system);

/** An outside result is of no kind that the lab runs, and brings its own unit. */
export function possibleMetricsOf(result: Result, kind?: Kind): ShownMetric[] {
  if (kind) return kind.metrics.map((metric) => ({ ...metric, system: kind.decimal ? 'decimal' : undefined }));
  return Object.keys(result.metrics).map((name) => ({
    name,
    title: humanise(name),
    unit: result.point.unit ?? '',
    better: result.point.better ?? null,
    main: true,
  }));
}

/** A verdict's word as people read it. */
export const describeWord = (verdict: Kind['verdicts'][number] | undefined, word: string) =>
  verdict?.word_titles[word] ?? word;

/** Those that the result has. */
export const metricsOf = (result: Result, kind?: Kind) =>
  possibleMetricsOf(result, kind).filter(({ name }) => result.metrics[name] != null);
