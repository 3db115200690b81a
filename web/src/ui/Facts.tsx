// Lists of names and values, also for facts whose keys only the agent knows.
import type { ComponentChildren } from 'preact';
import type { Facts } from '../api/types';
import { formatDuration, formatSize, formatSpeed, formatTemperature, humanise } from '../lib/format';

export type Entry = [name: string, value: ComponentChildren];

export function FactList({ entries }: { entries: Entry[] }) {
  return (
    <dl class="facts">
      {entries
        .filter(([, value]) => value != null && value !== '' && value !== false)
        .map(([name, value], index) => (
          <div key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** The API puts a figure's unit at the end of its key. */
const SUFFIXES: [RegExp, (value: number) => string][] = [
  [/_bytes_per_s$/, formatSpeed],
  [/(?<=block|sector)_bytes$/, (bytes) => formatSize(bytes, 'binary')],
  [/_bytes$/, formatSize],
  [/_ns$/, (ns) => formatDuration(ns / 1e9)],
  [/_s$/, formatDuration],
  [/_c$/, formatTemperature],
  [/_percent$/, (percent) => `${percent}%`],
];

const ACRONYMS = /\b(cpus?|os|ram|pcie?|aspm|nvme|sata|usb|wwid|wwn|crc|io|id|iommu|numa|bios|apst|smart)\b/gi;

export function factName(key: string): string {
  const suffix = SUFFIXES.find(([pattern]) => pattern.test(key))?.[0];
  return humanise(suffix ? key.replace(suffix, '') : key).replace(
    ACRONYMS,
    (word) => ({ cpus: 'CPUs', pcie: 'PCIe', nvme: 'NVMe' })[word.toLowerCase()] ?? word.toUpperCase(),
  );
}

export function factValue(key: string, value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) return value.map((item) => factValue(key, item)).join(', ');
  if (typeof value !== 'number') return value == null ? '' : describeFacts(value as Facts);
  return SUFFIXES.find(([pattern]) => pattern.test(key))?.[1](value) ?? value.toLocaleString('en-US');
}

export function factEntries(facts: Facts | null | undefined, prefix = ''): [string, string][] {
  return Object.entries(facts ?? {}).flatMap(([key, value]): [string, string][] => {
    const isGroup = typeof value === 'object' && value !== null && !Array.isArray(value);
    return isGroup
      ? factEntries(value as Facts, `${prefix}${key}_`)
      : [[factName(prefix + key), factValue(key, value)]];
  });
}

export const describeFacts = (facts: Facts) =>
  factEntries(facts)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${value}`)
    .join(' · ');
