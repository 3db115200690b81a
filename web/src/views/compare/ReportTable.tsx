// One of the daemon's tables: its texts as they are, with ranks, footnotes and a way to each result.
import { API } from '../../api/client';
import type { Cell, ComparedRun, Comparison, ReportTable } from '../../api/report';
import { paletteColour } from '../../lib/colours';
import { formatNumber, joinParts } from '../../lib/format';
import { withQuery, type Query } from '../../lib/router';
import { useIsNearScreen } from '../../lib/visibility';
import { Swatch } from '../../ui/badges';
import { Menu } from '../../ui/controls';
import { Panel } from '../../ui/layout';
import { FORMATS } from './ExportButton';

export function RunName({ run, title = run.label }: { run: ComparedRun; title?: string }) {
  return (
    <span class="drive-name">
      <Swatch colour={paletteColour(run.colour)} />
      <a href={`/runs/${run.id}`}>{title}</a>
    </span>
  );
}

function ReportCell({
  cell,
  table,
  run,
  isNumeric,
}: {
  cell: Cell;
  table: ReportTable;
  run: number | null;
  isNumeric: boolean;
}) {
  const { text, rank, result, percent_of_best: ofBest, percent_of_reference: ofReference, notes = [] } = cell;
  const classes = [
    isNumeric && 'number',
    rank === 1 && table.rows.length > 1 && 'best',
    cell.comparable === false && 'unranked',
  ];
  const ranking = rank ? `Rank ${rank}, ${formatNumber(ofBest)}% of the best` : '';
  return (
    <td
      class={classes.filter(Boolean).join(' ')}
      title={[ranking, ...notes.map((note) => table.notes[note - 1])].join('\n').trim()}
    >
      {run && result ? (
        <a href={`/runs/${run}?result=${result}`} tabIndex={-1}>
          {text}
        </a>
      ) : (
        text
      )}
      {notes.length > 0 && <sup>{notes.join(',')}</sup>}
      {ofReference != null && <span class="muted small block">{Math.round(ofReference)}%</span>}
    </td>
  );
}

function Rows({ table, comparison }: { table: ReportTable; comparison: Comparison }) {
  return (
    <>
      {table.rows.map((row, rowIndex) => {
        const run = comparison.runs.find(({ id }) => id === row.run);
        return (
          <tr key={rowIndex} class={run && run.id === comparison.reference ? 'reference' : undefined}>
            <th scope="row">{run ? <RunName run={run} title={row.title} /> : row.title}</th>
            {row.cells.map((cell, index) => (
              <ReportCell
                key={index}
                cell={cell}
                table={table}
                run={row.run}
                isNumeric={table.columns[index]?.numeric ?? false}
              />
            ))}
          </tr>
        );
      })}
    </>
  );
}

export function ReportTablePanel({
  table,
  comparison,
  query,
}: {
  table: ReportTable;
  comparison: Comparison;
  query: Query;
}) {
  const [frame, isNear] = useIsNearScreen<HTMLDivElement>({ once: true });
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
      <div
        ref={frame}
        class="table-frame"
        tabIndex={0}
        style={{ minHeight: isNear ? 0 : `${2.4 * table.rows.length}em` }}
      >
        <table class="report">
          <thead>
            <tr>
              <th scope="col">{table.heading}</th>
              {table.columns.map(({ title, unit, numeric, better }, index) => (
                <th key={index} scope="col" class={numeric ? 'number' : undefined}>
                  {title}
                  <span class="unit block">{joinParts(unit, better === 'lower' && 'lower is better')}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{isNear && <Rows table={table} comparison={comparison} />}</tbody>
        </table>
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
