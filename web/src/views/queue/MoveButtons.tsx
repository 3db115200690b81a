// Moving a run in the queue.
import { change, getAll } from '../../api/client';
import type { RunSummary } from '../../api/types';
import { tellFailure } from '../../ui/controls';
import { Icon, type IconName } from '../../ui/Icon';
import { inQueueOrder, prioritiesAfterMove } from './order';

const STILL_PX = 4;
const AGAIN_MS = 2000;

const MOVES: { icon: IconName; title: string; to: (place: number) => number }[] = [
  { icon: 'first', title: 'Move to the front', to: () => 0 },
  { icon: 'up', title: 'Move up', to: (place) => Math.max(0, place - 1) },
  { icon: 'down', title: 'Move down', to: (place) => place + 1 },
];

export const waitingAmong = (runs: RunSummary[]) => runs.filter((run) => !run.started_at).sort(inQueueOrder);

async function move(id: number, to: (place: number) => number) {
  const queue = waitingAmong(await getAll<RunSummary>('/runs?state=active'));
  const place = queue.findIndex((run) => run.id === id);
  if (place < 0) return;
  for (const raised of prioritiesAfterMove(queue, place, to(place)))
    await change('PATCH', `/runs/${raised.id}`, { priority: raised.priority });
}

let lastClick: { event: MouseEvent; id: number } | undefined;
let moves = Promise.resolve();

/** A move puts another run under the pointer, but a further click on the same spot still means the first. */
function runMeantBy(event: MouseEvent, id: number): number {
  const before = lastClick?.event;
  const isAgain =
    before &&
    event.detail > 0 &&
    event.timeStamp - before.timeStamp < AGAIN_MS &&
    Math.hypot(event.pageX - before.pageX, event.pageY - before.pageY) < STILL_PX;
  lastClick = { event, id: isAgain && lastClick ? lastClick.id : id };
  return lastClick.id;
}

export function MoveButtons({ queue, place }: { queue: RunSummary[]; place: number }) {
  const click = (event: MouseEvent, to: (place: number) => number) => {
    const id = runMeantBy(event, queue[place]?.id ?? 0);
    moves = moves.then(() => move(id, to)).catch(tellFailure);
  };
  return (
    <>
      {MOVES.map(({ icon, title, to }) => (
        <button
          key={icon}
          class="quiet square"
          title={title}
          aria-label={title}
          disabled={to(place) === place || to(place) === queue.length}
          onClick={(event) => click(event, to)}
        >
          <Icon name={icon} />
        </button>
      ))}
    </>
  );
}
