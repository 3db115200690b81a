// A chart description with its title and its ways out. Nothing here knows about the tests.
import type { Chart } from '../api/report';
import { joinParts } from '../lib/format';
import { useIsNearScreen } from '../lib/visibility';
import { Action, Menu } from '../ui/controls';
import { Bars } from './Bars';
import { savePicture } from './picture';
import { Plot } from './Plot';

export const ChartBody = ({ chart }: { chart: Chart }) =>
  chart.type === 'bars' ? <Bars chart={chart} /> : <Plot chart={chart} />;

function ChartFigure({ chart, svgHref }: { chart: Chart; svgHref: string }) {
  const [figure, isNear] = useIsNearScreen<HTMLElement>({ once: true });
  const save = async () => figure.current && savePicture(figure.current, `${chart.id}.png`);
  return (
    <figure ref={figure} class="chart panel" aria-label={joinParts(chart.title, chart.subtitle)}>
      <figcaption>
        <div>
          <h3>{chart.title}</h3>
          <p class="muted small">{joinParts(chart.subtitle, chart.better && `${chart.better} is better`)}</p>
        </div>
        <div class="not-in-picture">
          <Menu label="Save the chart" icon="download">
            <Action act={save}>PNG, as shown</Action>
            <a href={svgHref} download={`${chart.id}.svg`}>
              SVG
            </a>
          </Menu>
        </div>
      </figcaption>
      {isNear ? <ChartBody chart={chart} /> : <div class="plot-canvas" />}
    </figure>
  );
}

export function ChartGrid({ charts, svgHref }: { charts: Chart[]; svgHref: (chart: Chart) => string }) {
  if (charts.length === 0) return null;
  return (
    <div class="charts">
      {charts.map((chart) => (
        <ChartFigure key={chart.id} chart={chart} svgHref={svgHref(chart)} />
      ))}
    </div>
  );
}
