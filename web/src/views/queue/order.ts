// The daemon starts the highest priority first, and the oldest among equals.
import type { RunSummary } from '../../api/types';

type Place = Pick<RunSummary, 'id' | 'priority'>;

export const inQueueOrder = (a: Place, b: Place) => b.priority - a.priority || a.id - b.id;

/** The priorities to raise, first in line first, so that the run at `from` comes to stand at `to`. */
export function prioritiesAfterMove(queue: Place[], from: number, to: number): Place[] {
  const wanted = [...queue];
  wanted.splice(to, 0, ...wanted.splice(from, 1));
  const raised: Place[] = [];
  let behind: Place | undefined;
  for (let run of wanted.reverse()) {
    if (behind && inQueueOrder(run, behind) > 0) {
      run = { id: run.id, priority: behind.priority + (run.id > behind.id ? 1 : 0) };
      raised.unshift(run);
    }
    behind = run;
  }
  return raised;
}
