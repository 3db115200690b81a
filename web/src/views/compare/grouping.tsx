// Which runs of a comparison stand as one.
import { changeQuery, type Query } from '../../lib/router';
import { Select, type Option } from '../../ui/controls';

const GROUPINGS: Option[] = [
  ['', "Join a drive's suites"],
  ['run', 'Every run apart'],
  ['drive', 'Group by drive'],
  ['model', 'Group by model'],
  ['firmware', 'Group by firmware'],
];

const ANSWERS: Record<string, string> = { model: 'lots,headline', firmware: 'changes,headline' };

/** Whoever groups runs has a question, and the comparison opens on its answer. */
export const openingSections = (group: string) => ANSWERS[group] ?? 'conclusions,headline';

export function GroupSelect({ value = '', also }: { value?: string; also?: Query }) {
  const choose = (group: string) => changeQuery({ ...also, group, section: null });
  return <Select label="Grouping" options={GROUPINGS} value={value} onChange={choose} />;
}
