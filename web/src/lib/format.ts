// Figures as people read them, in the preferred units. What is unknown is a dash, never 0.
import { printDuration, printNumber, printSize, printSpeed, SPEED_UNITS } from './figures';
import { preferences } from './preferences';

type Figure = number | null | undefined;

export const UNKNOWN = '–';

const dayAndTime = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const timeOfDay = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
const nearDay = new Intl.DateTimeFormat('en-GB', { weekday: 'short', day: 'numeric', month: 'short' });

export const formatNumber = (value: Figure) => (value == null ? UNKNOWN : printNumber(value));

export const withUnit = (value: Figure, unit: string) =>
  value == null ? UNKNOWN : `${formatNumber(value)} ${unit}`.trim();

export const formatSize = (bytes: Figure, system = preferences.value.units) =>
  bytes == null ? UNKNOWN : printSize(bytes, system);

/** Drives are sold and known by their decimal size, whatever the preference. */
export const formatCapacity = (bytes: Figure) => (bytes ? formatSize(bytes, 'decimal') : UNKNOWN);

export const speedUnit = (system = preferences.value.units) => SPEED_UNITS[system];

export const formatSpeed = (bytesPerSecond: Figure, system = preferences.value.units) =>
  bytesPerSecond == null ? UNKNOWN : printSpeed(bytesPerSecond, system);

export const formatDuration = (seconds: Figure) => (seconds == null ? UNKNOWN : printDuration(seconds * 1e9));

/** As precise as an estimate deserves. */
export const formatEstimate = (seconds: number) =>
  formatDuration(seconds < 120 ? Math.ceil(seconds) : Math.round(seconds / 60) * 60);

export function formatCountdown(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  const pad = (part: number) => String(part % 60).padStart(2, '0');
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes}:${pad(whole)}` : `${Math.floor(minutes / 60)}:${pad(minutes)}:${pad(whole)}`;
}

export const formatTemperature = (celsius: Figure) => withUnit(celsius == null ? null : Math.round(celsius), '°C');
export const formatTime = (time: string | null | undefined) => (time ? dayAndTime.format(new Date(time)) : UNKNOWN);

/** The time of day that many seconds from now, with the day if it is not today. */
export function formatFinish(seconds: number): string {
  const finish = new Date(Date.now() + seconds * 1000);
  const isToday = finish.toDateString() === new Date().toDateString();
  return `${isToday ? '' : `${nearDay.format(finish)}, `}${timeOfDay.format(finish)}`;
}

/** A value in one of the units that the API names. */
export function formatMetric(value: Figure, unit: string, system = preferences.value.units): string {
  if (value == null) return UNKNOWN;
  if (unit === 'B/s') return formatSpeed(value, system);
  if (unit === 'B') return formatSize(value, system);
  if (unit === 'ns') return printDuration(value);
  if (unit === 's') return formatDuration(value);
  if (unit === '%' || unit === '×') return formatNumber(value) + unit;
  return withUnit(value, unit);
}

/** The unit in which a value of one of the API's units is typed, and how many of the API's it is. */
export function typedUnit(unit: string, system = preferences.value.units): { name: string; scale: number } {
  const speed = speedUnit(system);
  if (unit === 'B/s') return { name: speed.name, scale: speed.bytes };
  if (unit === 'B') return system === 'binary' ? { name: 'GiB', scale: 2 ** 30 } : { name: 'GB', scale: 1e9 };
  return unit === 'ns' ? { name: 'µs', scale: 1e3 } : { name: unit, scale: 1 };
}

export const plural = (count: number, one: string, many = `${one}s`) =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

export const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** "probe-after-idle" and "power_on_hours" as words. */
export const humanise = (name: string) => capitalise(name.replace(/[-_]/g, ' '));

export const joinParts = (...parts: (string | null | undefined | false)[]) =>
  parts.filter((part) => part && part !== UNKNOWN).join(' · ');

const INTERFACES: Record<string, string> = { nvme: 'NVMe', sata: 'SATA', sas: 'SAS', usb: 'USB' };
export const formatInterface = (name: string | null) => (name ? (INTERFACES[name] ?? capitalise(name)) : UNKNOWN);
