// Numbers, sizes, speeds and times, printed exactly as proto/units.c prints them.
// tests/fixtures/figures.json holds the two together.

export type UnitSystem = 'binary' | 'decimal';

const SIZES = {
  binary: { base: 1024, names: ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'] },
  decimal: { base: 1000, names: ['B', 'kB', 'MB', 'GB', 'TB', 'PB'] },
};

const SECOND = 1e9;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

const grouped = new Intl.NumberFormat('en-US', { maximumFractionDigits: 6 });

function decimalsOf(size: number): number {
  if (size >= 99.95) return 0;
  if (size >= 9.995) return 1;
  if (size >= 0.9995) return 2;
  return size >= 0.001 ? 3 : 6;
}

export function printNumber(value: number): string {
  const size = Math.abs(value);
  const scale = 10 ** decimalsOf(size);
  const rounded = Math.round(size * scale) / scale;
  return (value < 0 && rounded > 0 ? '-' : '') + grouped.format(rounded);
}

export function printSize(bytes: number, system: UnitSystem): string {
  const { base, names } = SIZES[system];
  let power = 0;
  while (power < names.length - 1 && Math.abs(bytes) >= base ** (power + 1)) power++;
  return `${printNumber(bytes / base ** power)} ${names[power]}`;
}

export const SPEED_UNITS = { binary: { bytes: 2 ** 20, name: 'MiB/s' }, decimal: { bytes: 1e6, name: 'MB/s' } };

export function printSpeed(bytesPerSecond: number, system: UnitSystem): string {
  const unit = SPEED_UNITS[system];
  return `${printNumber(bytesPerSecond / unit.bytes)} ${unit.name}`;
}

function twoParts(count: number, perLarge: number, large: string, small: string) {
  const whole = Math.round(count);
  const rest = whole % perLarge;
  return `${Math.floor(whole / perLarge)} ${large}${rest ? ` ${rest} ${small}` : ''}`;
}

export function printDuration(ns: number): string {
  if (ns >= 48 * HOUR) return twoParts(ns / HOUR, 24, 'd', 'h');
  if (ns >= HOUR) return twoParts(ns / MINUTE, 60, 'h', 'min');
  if (ns >= 2 * MINUTE) return twoParts(ns / SECOND, 60, 'min', 's');
  if (ns >= SECOND || ns === 0) return `${printNumber(ns / SECOND)} s`;
  return ns >= 1e6 ? `${printNumber(ns / 1e6)} ms` : `${printNumber(ns / 1e3)} µs`;
}
