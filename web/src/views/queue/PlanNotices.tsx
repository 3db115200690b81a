// What an operator should know of a plan before confirming it.
import { useState } from 'preact/hooks';
import { named } from '../../api/client';
import type { Plan } from '../../api/types';
import { groupBy } from '../../lib/collections';
import { capitalise, plural } from '../../lib/format';
import { useQuery, withQuery } from '../../lib/router';
import { nameOf } from '../../ui/badges';
import { Callout } from '../../ui/states';

const MOST_REASONS = 4;

/** Against the `version` of a run that is repeated, or else the one that this page first planned. */
export function ChangedSuite({ suite, version }: { suite: string; version: number }) {
  const [first] = useState(version);
  const repeated = Number(useQuery()('version'));
  const earlier = repeated || first;
  if (earlier === version) return null;
  return (
    <Callout tone="warning" title={`${suite} has changed since ${repeated ? 'that run' : 'you opened this page'}`}>
      This plan is of version {version}, not of{' '}
      <a href={withQuery(named('/suites', suite), { version: earlier })}>version {earlier}</a>.
    </Callout>
  );
}

const skipsOf = (plan: Plan) => plan.trials.flatMap(({ skipped }) => skipped ?? []);

export function SkippedTrials({ plans }: { plans: Plan[] }) {
  const affected = plans.filter((plan) => skipsOf(plan).length > 0);
  const alike = [...groupBy(affected, (plan) => skipsOf(plan).join()).values()];
  return (
    <>
      {alike.map(([plan, ...others]) => {
        if (!plan) return null;
        const reasons = [...groupBy(skipsOf(plan), (reason) => reason)];
        const where = others.length > 0 ? `${nameOf(plan)} and ${plural(others.length, 'other drive')}` : nameOf(plan);
        const title = `${skipsOf(plan).length} of ${plural(plan.trials.length, 'trial')} will be skipped on ${where}`;
        return (
          <Callout key={plan.drive} tone="warning" title={title}>
            <ul>
              {reasons.slice(0, MOST_REASONS).map(([reason, { length }]) => (
                <li key={reason}>
                  {capitalise(reason)} {length > 1 && `(${length} trials)`}
                </li>
              ))}
              {reasons.length > MOST_REASONS && (
                <li>And for {plural(reasons.length - MOST_REASONS, 'more reason')}.</li>
              )}
            </ul>
          </Callout>
        );
      })}
    </>
  );
}
