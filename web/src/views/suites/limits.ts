// A suite's limit in words, with its bounds in units.
import type { Facts, Kind } from '../../api/types';
import { formatMetric, joinParts } from '../../lib/format';
import { factName, factValue } from '../../ui/Facts';
import { describeWord } from '../runs/result';

const SIDES = { min: 'at least', max: 'at most', max_rise: 'rises by at most' };

/** A bound that is a share, such as "90% of claimed", comes as text. */
function describeBounds(limit: Facts, format: (value: number) => string): string {
  const bounds = Object.entries(SIDES).flatMap(([key, lead]) => {
    const bound = limit[key];
    if (typeof bound === 'number') return [`${lead} ${format(bound)}`];
    return typeof bound === 'string' ? [`${lead} ${bound}`] : [];
  });
  return bounds.join(' and ');
}

function describeDemand(limit: Facts, kind?: Kind): string {
  const { health, allow } = limit;
  if (typeof health === 'string')
    return `${factName(health)}: ${describeBounds(limit, (value) => factValue(health, value))}`;
  const verdict = kind?.verdicts.find(({ name }) => name === limit.verdict);
  if (verdict && Array.isArray(allow))
    return `${verdict.title}: ${allow.map((word) => describeWord(verdict, String(word))).join(' or ')}`;
  const metric = kind?.metrics.find(({ name }) => name === limit.metric);
  if (!metric) return '';
  const system = kind?.decimal ? 'decimal' : undefined;
  return `${metric.title}: ${describeBounds(limit, (value) => formatMetric(value, metric.unit, system))}`;
}

export const describeLimit = (limit: Facts, kind?: Kind) =>
  joinParts(factValue('test', limit.test), factValue('at', limit.at), describeDemand(limit, kind));
