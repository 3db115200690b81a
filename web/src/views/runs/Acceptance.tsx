// Whether a drive passed: every check of its run, those that did not pass first.
import { API } from '../../api/client';
import type { Check, Run } from '../../api/types';
import { groupBy } from '../../lib/collections';
import { joinParts } from '../../lib/format';
import { usePreferences } from '../../lib/preferences';
import { withQuery } from '../../lib/router';
import { AcceptanceBadge } from '../../ui/badges';
import { Panel } from '../../ui/layout';
import { Table, TwoLines, type Column } from '../../ui/Table';

const OUTCOMES = { fail: 'failed', undecided: 'undecided', pending: 'pending', pass: 'passed' } as const;

const columnsOf = (run: Run, isDecimal: boolean): Column<Check>[] => [
  {
    title: 'Check',
    cell: ({ title, reason, result }) => (
      <TwoLines below={reason}>{result ? <a href={`/runs/${run.id}?result=${result}`}>{title}</a> : title}</TwoLines>
    ),
  },
  { title: 'Required', kind: 'titled', cell: (check) => (isDecimal ? check.required_decimal : check.required) },
  { title: 'Found', kind: 'titled', cell: (check) => (isDecimal ? check.found_decimal : check.found) },
  { title: 'Outcome', cell: (check) => <AcceptanceBadge acceptance={check.outcome} /> },
];

export function AcceptancePanel({ run }: { run: Run }) {
  const { units } = usePreferences();
  if (run.checks.length === 0) return null;
  const byOutcome = groupBy<Check, string>(run.checks, (check) => check.outcome);
  const groups = Object.entries(OUTCOMES).map(([outcome, word]) => ({ word, checks: byOutcome.get(outcome) ?? [] }));
  const subtitle = (
    <>
      {joinParts(...groups.map(({ word, checks }) => checks.length > 0 && `${checks.length} ${word}`))}
      {run.baseline && [' · baseline: ', <a href={`/runs/${run.baseline}`}>run {run.baseline}</a>]}
    </>
  );
  const hrefOf = (format: string) => withQuery(`${API}/compare`, { runs: run.id, format, units });
  const actions = (
    <>
      <a class="button" href={hrefOf('records')} target="_blank">
        Printable record
      </a>
      <a class="button" href={hrefOf('junit')} download={`run-${run.id}.xml`}>
        JUnit
      </a>
    </>
  );
  return (
    <Panel title="Acceptance" subtitle={subtitle} actions={actions} flush>
      <Table columns={columnsOf(run, units === 'decimal')} rows={groups.flatMap(({ checks }) => checks)} stacks />
    </Panel>
  );
}
