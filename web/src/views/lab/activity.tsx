// What a drive is doing right now, as the lab, the run and the drive pages show it.

import type { Activity, Waiting } from '../../api/types';
import {
  formatCountdown,
  formatEstimate,
  formatFinish,
  formatSpeed,
  formatTemperature,
  humanise,
  joinParts,
  withUnit,
} from '../../lib/format';

const WAITING_TITLES: Record<Waiting['reason'], string> = {
  pause: 'Pause',
  slot: 'Waiting for a slot',
  drive: 'Waiting for the drive',
  agent: 'Waiting for the bench',
  hold: 'On hold',
};

const countdownOf = (waiting: Waiting | null) => (waiting?.reason === 'pause' ? waiting.remaining_s : null);

/** A hold may last for weeks. */
const formatPause = (seconds: number) => (seconds < 2 * 86400 ? formatCountdown(seconds) : formatEstimate(seconds));

export function describeWaiting(waiting: Waiting): string {
  const countdown = countdownOf(waiting);
  if (countdown !== null) return `Pause, ${formatPause(countdown)} left`;
  return waiting.message;
}

export function describeFinish(seconds: number | null): string {
  if (seconds == null) return 'No estimate yet';
  return seconds > 0 ? `${formatEstimate(seconds)} left, ends ${formatFinish(seconds)}` : 'Past its estimate';
}

export const describeProgress = ({ progress, remaining_s: seconds }: Pick<Activity, 'progress' | 'remaining_s'>) =>
  progress === null ? 'Until the drive dies' : joinParts(`${Math.floor(progress * 100)}%`, describeFinish(seconds));

/** The speed while a step runs, the countdown in a pause, or else why it waits. */
export function Reading({ activity }: { activity: Activity }) {
  const { waiting, step, bytes_per_s: speed, iops, temperature_c: temperature } = activity;
  const countdown = countdownOf(waiting);
  const stepName = humanise(step ?? 'starting');
  let figure = speed == null ? stepName : formatSpeed(speed);
  let note = speed == null ? '' : joinParts(stepName, withUnit(iops, 'IOPS'));
  if (waiting) {
    figure = countdown === null ? WAITING_TITLES[waiting.reason] : formatPause(countdown);
    note = waiting.message;
  }
  return (
    <div class="reading">
      <strong class={waiting && countdown === null ? 'words' : undefined}>{figure}</strong>
      {temperature != null && <span class="temperature">{formatTemperature(temperature)}</span>}
      <span class="muted small note" title={note}>
        {note}
      </span>
    </div>
  );
}

export function Trend({ speeds, colour }: { speeds: number[]; colour: string }) {
  const peak = Math.max(1, ...speeds);
  const last = Math.max(1, speeds.length - 1);
  const line = speeds.map((speed, index) => `${index},${(19 - (18 * speed) / peak).toFixed(1)}`).join(' ');
  return (
    <svg class="trend" viewBox={`0 0 ${last} 20`} preserveAspectRatio="none" aria-hidden="true">
      <polygon points={`0,20 ${line} ${speeds.length - 1},20`} fill={colour} />
      <polyline points={line} stroke={colour} />
    </svg>
  );
}
