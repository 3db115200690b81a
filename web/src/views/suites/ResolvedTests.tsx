import { useList } from '../../api/resource';
import type { Kind, ResolvedSuite } from '../../api/types';
import { Badge } from '../../ui/badges';
import { describeFacts } from '../../ui/Facts';
import { Panel } from '../../ui/layout';
import { describeLimit } from './limits';

/** A suite as the daemon understood it. */
export function ResolvedTests({ suite }: { suite: ResolvedSuite | null }) {
  const kinds = useList<Kind>('/kinds', { follow: 'nothing' }).data ?? [];
  if (!suite?.tests) return null;
  const kindOf = (test: unknown) => {
    const name = suite.tests?.find(({ id }) => id === test)?.kind;
    return kinds.find((kind) => kind.name === name);
  };
  return (
    <Panel title="Tests, with their defaults filled in" subtitle={describeFacts(suite.method ?? {})} flush>
      <ul class="lines">
        {suite.tests.map(({ id, kind, ...settings }) => (
          <li key={id}>
            <div class="row tight">
              <strong>{id}</strong>
              <Badge>{kind}</Badge>
            </div>
            <div class="muted small">{describeFacts(settings)}</div>
          </li>
        ))}
        {suite.limits?.map((limit, index) => (
          <li key={index} class="row tight">
            <Badge tone="info">Limit</Badge>
            <span>{describeLimit(limit, kindOf(limit.test))}</span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
