// One of the daemon's tables: its texts as they are, with places, intervals, footnotes and a way to each result.
import type { ComponentChildren } from 'preact';
import { API } from '../../api/client';
import type { TableCell, ComparedRun, Comparison, Table } from '../../api/types';
import { paletteColour } from '../../lib/colours';
import { classes } from '../../lib/collections';
import { formatNumber, joinParts } from '../../lib/format';
import { withQuery, type Query } from '../../lib/router';
import { useIsNearScreen } from '../../lib/visibility';
import { Swatch } from '../../ui/badges';
import { Menu } from '../../ui/controls';
import { Panel } from '../../ui/layout';
import { directionOf, SortButton, sortedBy, useOrder, type Direction } from '../../ui/sorting';
import { FORMATS } from './ExportButton';

/** More figures than this read better downwards, with the drives across. */
const MOST_COLUMNS = 10;
/** A longer text gets a wide column, or it would be a tower of single words. */
const SHORT_TEXT = 24;

interface Props {
  table: Table;
  comparison: Comparison;
}

/** A row or a column of the table, whichever way it is turned. */
interface Line {
  heading: ComponentChildren;
  isNumeric?: boolean;
  isReference?: boolean;
  direction?: Direction;
}

export function RunName({ run, title = run.label }: { run: ComparedRun; title?: string }) {
  return (
    <span class="drive-name">
      <Swatch colour={paletteColour(run.colour)} />
      <a href={`/runs/${run.id}`}>{title}</a>
    </span>
  );
}

function NoteMarks({ table, notes = [] }: { table: Table; notes?: number[] }) {
  if (notes.length === 0) return null;
  return <sup title={notes.map((note) => table.notes[note - 1]).join('\n')}>{notes.join(',')}</sup>;
}

function ReportCell({
  table,
  row,
  column,
  isNumeric,
}: {
  table: Table;
  row: number;
  column: number;
  isNumeric?: boolean;
}) {
  const run = table.rows[row]?.run;
  const cell: TableCell = table.rows[row]?.cells[column] ?? { text: '' };
  const { text, margin, place, result, percent_of_best: ofBest, percent_of_reference: ofReference, notes } = cell;
  const hasRivals = table.rows.filter((other) => other.cells[column]?.place).length > 1;
  const isBest = place === 1 && table.rows.some((other) => (other.cells[column]?.place ?? 0) > 1);
  const standing = joinParts(
    !!place && hasRivals && `#${place}`,
    ofReference != null && `${formatNumber(Math.round(ofReference))}%`,
  );
  const hint = joinParts(
    ofBest != null && `${formatNumber(ofBest)}% of the best`,
    !!margin && `the mean of ${cell.n} values, with its 95% interval`,
  );
  return (
    <td
      class={classes(
        isNumeric && 'number',
        !table.columns[column]?.numeric && 'words',
        text.length > SHORT_TEXT && 'prose',
        isBest && 'best',
        cell.comparable === false && 'unranked',
      )}
      title={[hint, ...(notes ?? []).map((note) => table.notes[note - 1])].join('\n').trim()}
    >
      {run && result && !margin ? (
        <a href={`/runs/${run}?result=${result}`} tabIndex={-1}>
          {text}
        </a>
      ) : (
        text
      )}
      {margin && <span class="unit"> {margin}</span>}
      <NoteMarks table={table} notes={notes} />
      {standing && <span class="muted small block">{standing}</span>}
    </td>
  );
}

const isTurned = ({ columns, rows }: Table) => columns.length > Math.max(MOST_COLUMNS, rows.length);

const sortName = (table: Table, column: number) => `${table.id}.${column + 1}`;

function useSorted(table: Table) {
  const names = table.columns.map((_, column) => sortName(table, column));
  const order = useOrder(names);
  if (!order) return { order, table };
  const column = names.indexOf(order.name);
  const valueOf = ({ cells }: Table['rows'][number]) =>
    table.columns[column]?.numeric ? cells[column]?.value : cells[column]?.text || null;
  return { order, table: { ...table, rows: sortedBy(table.rows, valueOf, order.direction) } };
}

function Grid({ table: unsorted, comparison }: Props) {
  const { order, table } = useSorted(unsorted);
  const turned = isTurned(table);
  const isMostlyNumeric = table.columns.filter(({ numeric }) => numeric).length > table.columns.length / 2;
  const subjects = table.rows.map((row): Line => {
    const run = comparison.runs.find(({ id }) => id === row.run);
    const plain = row.run ? <a href={`/runs/${row.run}`}>{row.title}</a> : row.title;
    const heading = [
      run && table.heading === 'Drive' ? <RunName run={run} title={row.title} /> : plain,
      <NoteMarks table={table} notes={row.notes} />,
    ];
    return { heading, isNumeric: isMostlyNumeric, isReference: run && run.id === comparison.reference };
  });
  const figures = table.columns.map(({ title, unit, numeric, better }, column): Line => {
    const name = sortName(table, column);
    const text = [title, ' ', <span class="unit">{joinParts(unit, better === 'lower' && 'lower is better')}</span>];
    const button = (
      <SortButton name={name} order={order} first={numeric && better !== 'lower' ? 'descending' : 'ascending'}>
        {text}
      </SortButton>
    );
    return { heading: table.rows.length > 1 ? button : text, isNumeric: numeric, direction: directionOf(order, name) };
  });
  const [down, across] = turned ? [figures, subjects] : [subjects, figures];
  return (
    <table class={classes('report', turned && 'turned')}>
      <thead>
        <tr>
          <th scope="col">{turned ? '' : table.heading}</th>
          {across.map(({ heading, isNumeric, isReference, direction }, x) => (
            <th
              key={x}
              scope="col"
              aria-sort={direction}
              class={classes(isNumeric && 'number', isReference && 'reference')}
            >
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {down.map(({ heading, isReference, direction }, y) => (
          <tr key={y} class={classes(isReference && 'reference')}>
            <th scope="row" aria-sort={direction}>
              {heading}
            </th>
            {across.map(({ isNumeric }, x) => (
              <ReportCell key={x} table={table} row={turned ? x : y} column={turned ? y : x} isNumeric={isNumeric} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ReportTablePanel({ table, comparison, query }: Props & { query: Query }) {
  const [frame, isNear] = useIsNearScreen<HTMLDivElement>({ once: true });
  const lines = 1 + (isTurned(table) ? table.columns : table.rows).length;
  const downloads = (
    <Menu label="Save the table" icon="download">
      {FORMATS.map(([format, title]) => (
        <a
          key={format}
          href={withQuery(`${API}/compare/tables/${table.id}`, { ...query, format })}
          download={`${table.id}.${format}`}
        >
          {title}
        </a>
      ))}
    </Menu>
  );
  return (
    <Panel title={table.title} subtitle={table.subtitle} actions={downloads} flush>
      <div ref={frame} class="table-frame report-frame" tabIndex={0}>
        {isNear ? <Grid table={table} comparison={comparison} /> : <div style={{ height: `${2.4 * lines}em` }} />}
      </div>
      {table.notes.length > 0 && (
        <ol class="footnotes muted small">
          {table.notes.map((note, index) => (
            <li key={index}>{note}</li>
          ))}
        </ol>
      )}
    </Panel>
  );
}
