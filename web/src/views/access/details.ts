// An audit entry's detail in words.
import type { Facts } from '../../api/types';
import { factName, factValue } from '../../ui/Facts';
import { describeSpec, SPEC_FIELDS } from '../drives/spec';

/** Their numbers would otherwise read as counts. */
const ID_KEYS = ['run', 'runs', 'drive', 'drives', 'reference', 'baseline'];

const isCleared = (value: unknown) => value === null || value === '' || (Array.isArray(value) && value.length === 0);
const isGroup = (value: unknown): value is Facts => typeof value === 'object' && !!value && !Array.isArray(value);

function describeMember(path: string[], value: unknown): string[] {
  const key = path.join('_');
  const field = path[0] === 'spec' && SPEC_FIELDS.find((other) => other.key === path[1]);
  const title = field ? field.title : factName(key);
  if (isCleared(value)) return [`${title}: cleared`];
  if (field) return [`${title}: ${describeSpec(field, value as string)}`];
  if (ID_KEYS.includes(key)) return [`${title}: #${[value].flat().join(', #')}`];
  if (!isGroup(value)) return [`${title}: ${factValue(key, value)}`];
  // A correction's value is in the unit of the figure that it is named after.
  if (path[0] === 'corrections' && 'value' in value)
    return [`${title}: ${factValue(key, value.value)} (${factValue('note', value.note)})`];
  return Object.entries(value).flatMap(([name, member]) => describeMember([...path, name], member));
}

/** Only in an edit does it mean something that a value is empty or off. */
export const describeDetail = (action: string, detail: Facts | null) =>
  Object.entries(detail ?? {})
    .filter(([, value]) => action.endsWith('.edit') || (!isCleared(value) && value !== false))
    .flatMap(([key, value]) => describeMember([key], value))
    .join(' · ');
