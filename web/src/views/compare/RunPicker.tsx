// Finds the runs to compare. The filters and the choice are in the URL.
import { useList } from '../../api/resource';
import type { RunSummary } from '../../api/types';
import { groupBy, matchesSearch, naturalOrder } from '../../lib/collections';
import { formatCapacity, formatInterface, plural, UNKNOWN } from '../../lib/format';
import { changeQuery, parseIds, useQuery, withQuery } from '../../lib/router';
import { Check, Filter, Search, type Option } from '../../ui/controls';
import { Panel } from '../../ui/layout';
import { DateFilters } from '../../ui/SelectionFilters';
import { Empty, Loaded } from '../../ui/states';
import { Table, type Column } from '../../ui/Table';
import { choiceColumn, DRIVE_COLUMN, ENDED_COLUMN, RUN_COLUMN, STATE_COLUMN } from '../runs/RunList';
import { GroupSelect } from './grouping';

const MOST_RUNS = 1000;
/** More runs than this are grouped by model, unless another grouping is chosen. */
const MOST_APART = 30;

const FACETS: { name: string; valuesOf: (run: RunSummary) => (string | null)[] }[] = [
  { name: 'model', valuesOf: (run) => [run.model] },
  { name: 'capacity', valuesOf: (run) => [formatCapacity(run.capacity_bytes)] },
  { name: 'interface', valuesOf: (run) => [formatInterface(run.interface)] },
  { name: 'tag', valuesOf: (run) => run.tags ?? [] },
  { name: 'firmware', valuesOf: (run) => [run.firmware] },
  { name: 'bench', valuesOf: (run) => [run.bench] },
  { name: 'suite', valuesOf: (run) => [run.suite] },
];

const COLUMNS: Column<RunSummary>[] = [
  DRIVE_COLUMN,
  RUN_COLUMN,
  { title: 'Tags', sort: (run) => run.tags.join() || null, kind: 'optional', cell: (run) => run.tags?.join(', ') },
  { ...STATE_COLUMN, kind: 'optional' },
  ENDED_COLUMN,
];

function Facets({ runs }: { runs: RunSummary[] }) {
  const bySize = [...runs].sort((a, b) => (a.capacity_bytes ?? 0) - (b.capacity_bytes ?? 0));
  return (
    <>
      {FACETS.map(({ name, valuesOf }) => {
        const values = [...new Set(bySize.flatMap(valuesOf))].filter(
          (value): value is string => !!value && value !== UNKNOWN,
        );
        if (name !== 'capacity') values.sort(naturalOrder);
        const options: Option[] = [['', `Any ${name}`], ...values.map((value): Option => [value, value])];
        return <Filter key={name} name={name} label={`Filter by ${name}`} options={options} />;
      })}
    </>
  );
}

function isWithinDates(run: RunSummary, query: (key: string) => string): boolean {
  const day = (run.ended_at ?? run.created_at).slice(0, 10);
  return day >= query('since') && (!query('until') || day <= query('until'));
}

function matchingRuns(runs: RunSummary[], query: (key: string) => string): RunSummary[] {
  const matching = runs.filter(
    (run) =>
      FACETS.every(({ name, valuesOf }) => !query(name) || valuesOf(run).includes(query(name))) &&
      isWithinDates(run, query) &&
      matchesSearch(query('search'), [
        `#${run.id}`,
        run.label,
        run.serial,
        run.note,
        ...FACETS.map(({ valuesOf }) => valuesOf(run)),
      ]),
  );
  if (query('all')) return matching;
  const chosen = parseIds(query('runs'));
  const finished = matching.filter((run) => run.state === 'done');
  // Each import adds other figures, so a newer one does not stand for an older one.
  const groups = groupBy(finished, (run) =>
    run.target === 'imported' ? run.id : `${run.drive} ${run.suite} ${run.firmware}`,
  );
  const latest = new Set([...groups.values()].map(([newest]) => newest));
  return matching.filter((run) => latest.has(run) || chosen.includes(run.id));
}

function Choices({ runs }: { runs: RunSummary[] }) {
  const query = useQuery();
  const chosen = parseIds(query('runs'));
  const shown = matchingRuns(runs, query);
  const choose = (ids: number[]) => changeQuery({ runs: [...new Set(ids)].slice(0, MOST_RUNS).join(), pick: true });
  const reference = chosen.includes(Number(query('reference'))) && query('reference');
  const group = query('group') || (chosen.length > MOST_APART ? 'model' : '');
  const empty = (
    <Empty icon="compare" title={runs.length > 0 ? 'No finished run matches' : 'Nothing to compare yet'}>
      {runs.length === 0 && 'Runs appear here once they have been run or imported.'}
    </Empty>
  );
  return (
    <>
      <div class="panel-body row">
        <Search label="Search runs" />
        <Facets runs={runs} />
        <DateFilters />
        <Check checked={query('all') !== ''} onChange={(all) => changeQuery({ all })}>
          Older and unfinished runs too
        </Check>
      </div>
      <Table
        columns={[choiceColumn(chosen, choose), ...COLUMNS]}
        rows={shown}
        keyOf={({ id }) => id}
        empty={empty}
        stacks
      />
      <div class="action-bar row end">
        <GroupSelect value={group} also={{ pick: true }} />
        <button disabled={chosen.length === 0} onClick={() => choose([])}>
          Clear
        </button>
        <button disabled={shown.length === 0} onClick={() => choose([...chosen, ...shown.map(({ id }) => id)])}>
          Choose all shown
        </button>
        {chosen.length === 0 ? (
          <button class="primary" disabled>
            Compare
          </button>
        ) : (
          <a class="button primary" href={withQuery('/compare', { runs: chosen.join(), reference, group })}>
            Compare {plural(chosen.length, 'run')}
          </a>
        )}
      </div>
    </>
  );
}

export function RunPicker() {
  const runs = useList<RunSummary>('/runs?limit=1000', { everyMs: 5000 });
  return (
    <Panel title="Choose runs" flush>
      <Loaded resource={runs}>{(items) => <Choices runs={items.filter((run) => run.state !== 'queued')} />}</Loaded>
    </Panel>
  );
}
