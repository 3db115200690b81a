// A chart description with its title and its ways out. Nothing here knows about the tests.
import { useState } from 'preact/hooks';
import type { Chart } from '../api/types';
import { classes } from '../lib/collections';
import { joinParts } from '../lib/format';
import { useIsNearScreen } from '../lib/visibility';
import { Icon } from '../ui/Icon';
import { Bars } from './Bars';
import { ChartAddress } from './detail';
import { axisTitle } from './geometry';
import { Panels } from './Panels';
import { PictureDialog, type PictureHref } from './PictureDialog';
import { Plot } from './Plot';
import { Scatter } from './Scatter';

export function ChartBody({ chart }: { chart: Chart }) {
  if (chart.type === 'bars') return <Bars chart={chart} />;
  if (chart.labelled) return <Scatter chart={chart} />;
  // A zoom means nothing on another axis, so a plot starts afresh when its x changes.
  return <Plot key={axisTitle(chart.x)} chart={chart} />;
}

export function ChartFigure({ chart, pictureHref }: { chart: Chart; pictureHref: PictureHref }) {
  const [figure, isNear] = useIsNearScreen<HTMLElement>({ once: true });
  const [isWide, setWide] = useState(false);
  const [isOverlaid, setOverlaid] = useState(false);
  const [isSaving, setSaving] = useState(false);
  const isApart = Boolean(chart.crowded) && !isOverlaid;
  const Body = isApart ? Panels : ChartBody;
  return (
    <figure
      ref={figure}
      class={classes('chart panel', (isWide || chart.crowded) && 'wide')}
      aria-label={joinParts(chart.title, chart.subtitle)}
    >
      <figcaption>
        <div>
          <h3>{chart.title}</h3>
          <p class="muted small">{joinParts(chart.subtitle, chart.better && `${chart.better} is better`)}</p>
        </div>
        <div class="chart-tools">
          {chart.crowded ? (
            <button class="quiet" aria-pressed={isOverlaid} onClick={() => setOverlaid(!isOverlaid)}>
              Overlay
            </button>
          ) : (
            <button
              class="quiet square optional"
              title="Enlarge"
              aria-label="Enlarge"
              aria-pressed={isWide}
              onClick={() => setWide(!isWide)}
            >
              <Icon name="widen" />
            </button>
          )}
          <button
            class="quiet square"
            title="Save the chart"
            aria-label="Save the chart"
            onClick={() => setSaving(true)}
          >
            <Icon name="download" />
          </button>
        </div>
      </figcaption>
      <ChartAddress.Provider value={(query) => pictureHref(chart, query)}>
        {isNear ? <Body chart={chart} /> : <div class="plot-canvas" />}
      </ChartAddress.Provider>
      {chart.notes?.map((note) => (
        <p key={note} class="chart-note muted small">
          {note}
        </p>
      ))}
      {isSaving && <PictureDialog chart={chart} isApart={isApart} href={pictureHref} close={() => setSaving(false)} />}
    </figure>
  );
}

export function ChartGrid({ charts, pictureHref }: { charts: Chart[]; pictureHref: PictureHref }) {
  if (charts.length === 0) return null;
  return (
    <div class="charts">
      {charts.map((chart) => (
        <ChartFigure key={chart.id} chart={chart} pictureHref={pictureHref} />
      ))}
    </div>
  );
}
