// Choosing many drives or runs by what they have in common. The choice is in the URL, under the API's names.
import { useList } from '../api/resource';
import type { Drive, SuiteSummary } from '../api/types';
import { naturalOrder } from '../lib/collections';
import { changeQuery, useQuery } from '../lib/router';
import { Filter, type Option } from './controls';

const TRAITS = ['bench', 'model', 'firmware', 'tag'] as const;
const SELECTION_KEYS = [...TRAITS, 'suite', 'since', 'until'];

type Trait = (typeof TRAITS)[number];

/** A drive or a run. */
export interface Selectable {
  bench?: string | null;
  model: string;
  firmware?: string | null;
  tags?: string[] | null;
}

export const tagsOf = ({ spec }: Drive): string[] => (Array.isArray(spec.tags) ? spec.tags : []);
export const selectableOf = (drive: Drive): Selectable => ({ ...drive, tags: tagsOf(drive) });

const valuesOf = (item: Selectable, trait: Trait) => (trait === 'tag' ? (item.tags ?? []) : [item[trait] ?? '']);

export const selectionOf = (query: (key: string) => string) =>
  Object.fromEntries(SELECTION_KEYS.map((key) => [key, query(key)]));

export const isAnyTraitChosen = (query: (key: string) => string) => TRAITS.some((trait) => query(trait));

export const hasChosenTraits = (item: Selectable, query: (key: string) => string) =>
  TRAITS.every((trait) => !query(trait) || valuesOf(item, trait).includes(query(trait)));

/** It offers the values that the items have. */
export function TraitFilters({ items }: { items: Selectable[] }) {
  const query = useQuery();
  return (
    <>
      {TRAITS.map((trait) => {
        const values = new Set([query(trait), ...items.flatMap((item) => valuesOf(item, trait))]);
        const known = [...values].filter(Boolean).sort(naturalOrder);
        const options: Option[] = [['', `Any ${trait}`], ...known.map((value): Option => [value, value])];
        return known.length > 0 && <Filter key={trait} name={trait} label={`Filter by ${trait}`} options={options} />;
      })}
    </>
  );
}

export function SuiteFilter() {
  const suites = useList<SuiteSummary>('/suites').data ?? [];
  const options = suites.map(({ name }): Option => [name, name]);
  return <Filter name="suite" label="Suite" options={[['', 'Any suite'], ...options]} />;
}

export function DateFilters() {
  const query = useQuery();
  return (
    <>
      {Object.entries({ since: 'From', until: 'To' }).map(([key, title]) => (
        <label key={key} class="row tight" title="The day on which a run ended, in UTC">
          <span class="muted">{title}</span>
          <input
            type="date"
            value={query(key)}
            onChange={(event) => changeQuery({ [key]: event.currentTarget.value })}
          />
        </label>
      ))}
    </>
  );
}
