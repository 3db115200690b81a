// What the views of one result share.
import { change } from '../../api/client';
import type { Kind, Metric, Result } from '../../api/types';
import { formatMetric, humanise } from '../../lib/format';

export const editResult = (result: Result, changes: object) => change('PATCH', `/results/${result.id}`, changes);

/** CrystalDiskMark-style figures are decimal, like those that they are held against. Others follow the preference. */
export const fixedUnitsOf = (result: Result) => (result.kind === 'crystal' ? 'decimal' : undefined);

export const describeMetric = (result: Result, metric: Metric, value = result.metrics[metric.name]) =>
  formatMetric(value, metric.unit, fixedUnitsOf(result));

/** Those that the result has. An outside result is of no kind that the lab runs, and brings its own unit. */
export function metricsOf(result: Result, kind?: Kind): Metric[] {
  const own = Object.keys(result.metrics).map((name) => ({
    name,
    title: humanise(name),
    unit: result.point.unit ?? '',
    better: result.point.better ?? null,
    main: true,
  }));
  return (kind?.metrics ?? own).filter(({ name }) => result.metrics[name] != null);
}
