// The fields of a spec sheet. Makers state their figures in decimal units, so the sheet does too.
import type { SpecSheet } from '../../api/types';
import { FieldError } from '../../ui/refusals';

type SpecValue = SpecSheet[keyof SpecSheet];

export interface SpecField {
  key: keyof SpecSheet;
  title: string;
  type: 'text' | 'long-text' | 'number' | 'date' | 'yes-no' | 'list' | 'pairs';
  unit?: string;
  /** Stored units in one typed unit. */
  scale?: number;
  example?: string;
}

export const SPEC_FIELDS: SpecField[] = [
  { key: 'part_number', title: 'Part number', type: 'text' },
  { key: 'form_factor', title: 'Form factor', type: 'text', example: 'M.2 2280' },
  { key: 'heatsink', title: 'Heatsink', type: 'yes-no' },
  { key: 'claimed_controller', title: 'Controller, claimed', type: 'text' },
  { key: 'found_controller', title: 'Controller, found', type: 'text' },
  { key: 'claimed_nand', title: 'NAND, claimed', type: 'text' },
  { key: 'found_nand', title: 'NAND, found', type: 'text' },
  { key: 'claimed_read_bytes_per_s', title: 'Sequential read', type: 'number', unit: 'MB/s', scale: 1e6 },
  { key: 'claimed_write_bytes_per_s', title: 'Sequential write', type: 'number', unit: 'MB/s', scale: 1e6 },
  { key: 'claimed_read_iops', title: 'Random read', type: 'number', unit: 'IOPS', scale: 1 },
  { key: 'claimed_write_iops', title: 'Random write', type: 'number', unit: 'IOPS', scale: 1 },
  { key: 'tbw_bytes', title: 'Endurance', type: 'number', unit: 'TBW', scale: 1e12 },
  { key: 'warranty_years', title: 'Warranty', type: 'number', unit: 'years' },
  { key: 'price', title: 'Price', type: 'number' },
  { key: 'currency', title: 'Currency', type: 'text', example: 'USD' },
  { key: 'price_date', title: 'Date of the price', type: 'date' },
  { key: 'tags', title: 'Tags', type: 'list', example: 'budget, qlc' },
  { key: 'notes', title: 'Notes', type: 'long-text' },
  { key: 'extra', title: 'Further fields', type: 'pairs', example: 'DRAM: 512 MB DDR4' },
];

/** The value as its input holds it; "" if it is not stated. */
export function toInput(field: SpecField, value: SpecValue): string {
  if (value == null) return '';
  if (Array.isArray(value)) return value.join(', ');
  if (typeof value === 'object')
    return Object.entries(value)
      .map((pair) => pair.join(': '))
      .join('\n');
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return String(typeof value === 'number' ? value / (field.scale ?? 1) : value);
}

function readPairs(field: SpecField, text: string): Record<string, string> {
  const pairs = new Map<string, string>();
  for (const line of text.split('\n').filter((each) => each.trim())) {
    const [, name, value] = /^\s*([^:]*[^:\s])\s*:\s*(.*\S)/.exec(line) ?? [];
    if (!name || !value) throw new FieldError(field.key, `Write “${line.trim()}” as a name, a colon and a value.`);
    if (pairs.has(name)) throw new FieldError(field.key, `“${name}” is there twice.`);
    pairs.set(name, value);
  }
  return Object.fromEntries(pairs);
}

export function fromInput(field: SpecField, text: string): SpecValue {
  if (text === '') return null;
  if (field.key === 'currency') return text.toUpperCase();
  if (field.type === 'yes-no') return text === 'Yes';
  if (field.type === 'pairs') return readPairs(field, text);
  if (field.type === 'list') return text.split(/\s*,\s*/).filter(Boolean);
  if (field.type === 'number') return field.scale ? Math.round(Number(text) * field.scale) : Number(text);
  return text;
}

export function describeSpec(field: SpecField, value: SpecValue): string {
  const text = toInput(field, value);
  if (field.type !== 'number' || text === '') return text;
  return `${Number(text).toLocaleString('en-US', { minimumFractionDigits: field.key === 'price' ? 2 : 0 })} ${field.unit ?? ''}`.trim();
}
