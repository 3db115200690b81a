// Figures as people read them, in the preferred units. What is unknown is a dash, never 0.
import { preferences } from './preferences';

type Figure = number | null | undefined;

export const UNKNOWN = '–';

const SIZES = {
  binary: { base: 1024, names: ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'] },
  decimal: { base: 1000, names: ['B', 'kB', 'MB', 'GB', 'TB', 'PB'] },
};

const wholeDigits = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const dayAndTime = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const timeOfDay = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
const nearDay = new Intl.DateTimeFormat('en-GB', { weekday: 'short', day: 'numeric', month: 'short' });

export function formatNumber(value: Figure): string {
  if (value == null) return UNKNOWN;
  return (Math.abs(value) >= 100 ? wholeDigits : threeDigits).format(value);
}

export const withUnit = (value: Figure, unit: string) =>
  value == null ? UNKNOWN : `${formatNumber(value)} ${unit}`.trim();

export function formatSize(bytes: Figure, system = preferences.value.units): string {
  if (bytes == null) return UNKNOWN;
  const { base, names } = SIZES[system];
  let power = 0;
  while (power < names.length - 1 && Math.abs(bytes) >= base ** (power + 1)) power++;
  return withUnit(bytes / base ** power, names[power] ?? '');
}

/** Drives are sold and known by their decimal size, whatever the preference. */
export const formatCapacity = (bytes: Figure) => (bytes ? formatSize(bytes, 'decimal') : UNKNOWN);

export function speedUnit(system = preferences.value.units) {
  return system === 'binary' ? { bytes: 2 ** 20, name: 'MiB/s' } : { bytes: 1e6, name: 'MB/s' };
}

export function formatSpeed(bytesPerSecond: Figure, system = preferences.value.units): string {
  const unit = speedUnit(system);
  return bytesPerSecond == null ? UNKNOWN : withUnit(bytesPerSecond / unit.bytes, unit.name);
}

function twoParts(count: number, perLarge: number, large: string, small: string) {
  const rest = count % perLarge;
  return `${Math.floor(count / perLarge)} ${large}${rest ? ` ${rest} ${small}` : ''}`;
}

export function formatDuration(seconds: Figure): string {
  if (seconds == null) return UNKNOWN;
  if (seconds === 0) return '0 s';
  if (seconds < 1e-3) return withUnit(seconds * 1e6, 'µs');
  if (seconds < 1) return withUnit(seconds * 1e3, 'ms');
  if (seconds < 60) return withUnit(seconds, 's');
  if (seconds < 3600) return twoParts(Math.round(seconds), 60, 'min', 's');
  if (seconds < 48 * 3600) return twoParts(Math.round(seconds / 60), 60, 'h', 'min');
  return twoParts(Math.round(seconds / 3600), 24, 'd', 'h');
}

/** As precise as an estimate deserves. */
export const formatEstimate = (seconds: number) =>
  formatDuration(seconds < 60 ? Math.ceil(seconds) : Math.round(seconds / 60) * 60);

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
  if (unit === 'ns') return formatDuration(value / 1e9);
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
