// Any row of a section as a chart, whether or not the section lists one for it.
import { useResource } from '../../api/resource';
import type { Chart, ComparedRow, Comparison } from '../../api/types';
import { ChartGrid } from '../../charts/ChartFigure';
import type { PictureHref } from '../../charts/PictureDialog';
import { changeQuery, useQuery, withQuery, type Query } from '../../lib/router';
import { Select, type Option } from '../../ui/controls';
import { Loaded } from '../../ui/states';

const ASKING = 'choose';
const SLOWLY = { everyMs: 15_000, keepPrevious: true };

const pointOf = ({ test, point }: ComparedRow) => JSON.stringify([test, point]);

interface Props {
  section: string;
  query: Query;
  pictureHref: PictureHref;
}

function Chooser({ rows, query, pictureHref }: Omit<Props, 'section'> & { rows: ComparedRow[] }) {
  const asked = useQuery()('chart');
  const row = rows.find(({ chart }) => chart === asked) ?? rows[0];
  const chart = useResource<Chart>(row ? withQuery(`/compare/charts/${row.chart}`, query) : null, SLOWLY);
  if (!row) return <p class="muted">This section has no figures to chart.</p>;
  const points = new Map(rows.map((each) => [pointOf(each), each.title]));
  const choosePoint = (point: string) => {
    const there = rows.filter((each) => pointOf(each) === point);
    changeQuery({ chart: (there.find(({ metric }) => metric === row.metric) ?? there[0])?.chart });
  };
  const figures = rows.filter((each) => pointOf(each) === pointOf(row));
  return (
    <>
      <div class="row">
        <Select label="Test to chart" options={[...points]} value={pointOf(row)} onChange={choosePoint} />
        <Select
          label="Figure to chart"
          options={figures.map((each): Option => [each.chart, each.metric_title])}
          value={row.chart}
          onChange={(chosen) => changeQuery({ chart: chosen })}
        />
      </div>
      <Loaded resource={chart}>{(loaded) => <ChartGrid charts={[loaded]} pictureHref={pictureHref} />}</Loaded>
    </>
  );
}

export function AnyChart({ section, query, pictureHref }: Props) {
  const isOpen = useQuery()('chart') !== '';
  const whole = useResource<Comparison>(isOpen ? withQuery('/compare', { ...query, sections: section }) : null, SLOWLY);
  const hasValues = (row: ComparedRow) => row.cells.some(({ value }) => value !== null);
  if (!isOpen)
    return (
      <div class="row">
        <button onClick={() => changeQuery({ chart: ASKING })}>Chart another figure</button>
      </div>
    );
  return (
    <Loaded resource={whole}>
      {({ rows }) => <Chooser rows={rows.filter(hasValues)} query={query} pictureHref={pictureHref} />}
    </Loaded>
  );
}
