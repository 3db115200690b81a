import type { ResolvedSuite } from '../../api/types';
import { Badge } from '../../ui/badges';
import { describeFacts } from '../../ui/Facts';
import { Panel } from '../../ui/layout';

/** A suite as the daemon understood it. */
export function ResolvedTests({ suite }: { suite: ResolvedSuite | null }) {
  if (!suite?.tests) return null;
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
            <span class="muted small">{describeFacts(limit)}</span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
