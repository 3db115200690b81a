// A chart description with its title and its ways out. Nothing here knows about the tests.
import { useState } from 'preact/hooks';
import type { Chart } from '../api/types';
import { classes } from '../lib/collections';
import { joinParts } from '../lib/format';
import { useIsNearScreen } from '../lib/visibility';
import { Action, Menu } from '../ui/controls';
import { Icon } from '../ui/Icon';
import { Bars } from './Bars';
import { axisTitle } from './geometry';
import { savePicture } from './picture';
import { Plot } from './Plot';

/** A zoom means nothing on another axis, so a plot starts afresh when its x changes. */
export const ChartBody = ({ chart }: { chart: Chart }) =>
  chart.type === 'bars' ? <Bars chart={chart} /> : <Plot key={axisTitle(chart.x)} chart={chart} />;

function ChartFigure({ chart, svgHref }: { chart: Chart; svgHref: string }) {
  const [figure, isNear] = useIsNearScreen<HTMLElement>({ once: true });
  const [isWide, setWide] = useState(false);
  const save = async () => figure.current && savePicture(figure.current, `${chart.id}.png`);
  return (
    <figure
      ref={figure}
      class={classes('chart panel', isWide && 'wide')}
      aria-label={joinParts(chart.title, chart.subtitle)}
    >
      <figcaption>
        <div>
          <h3>{chart.title}</h3>
          <p class="muted small">{joinParts(chart.subtitle, chart.better && `${chart.better} is better`)}</p>
        </div>
        <div class="chart-tools not-in-picture">
          <button
            class="quiet square optional"
            title="Enlarge"
            aria-label="Enlarge"
            aria-pressed={isWide}
            onClick={() => setWide(!isWide)}
          >
            <Icon name="widen" />
          </button>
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
