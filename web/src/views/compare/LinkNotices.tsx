// What a link asked for that the lab no longer has.
import type { Comparison } from '../../api/types';
import { parseIds, type Query } from '../../lib/router';
import { Callout } from '../../ui/states';

export function LinkNotices({ comparison, query }: { comparison: Comparison; query: Query }) {
  const shown = comparison.runs.flatMap((run) => run.runs);
  const deleted = parseIds(String(query.runs ?? '')).filter((id) => !shown.includes(id));
  const reference = Number(query.reference);
  const successor = comparison.reference ? `Run ${comparison.reference}, of the same drive, takes its place.` : '';
  return (
    <>
      {deleted.length > 0 && (
        <Callout tone="warning">
          {deleted.length > 1 ? `Runs ${deleted.join(', ')} have` : `Run ${deleted.join()} has`} been deleted. The
          others are shown.
        </Callout>
      )}
      {reference > 0 && !shown.includes(reference) && (
        <Callout tone="warning">
          The reference, run {reference}, is no longer in this comparison. {successor}
        </Callout>
      )}
    </>
  );
}
