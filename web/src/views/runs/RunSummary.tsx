// What a run comes to: where its drive stands in the suite's league, its headline figures and its findings.
import { named } from '../../api/client';
import { useResource } from '../../api/resource';
import type { Comparison, Run } from '../../api/types';
import { capitalise, formatNumber, joinParts, plural } from '../../lib/format';
import { usePreferences } from '../../lib/preferences';
import { withQuery } from '../../lib/router';
import { Badge } from '../../ui/badges';
import { Panel, Stat } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { AssessmentBody } from '../conclusions/Assessments';

const FRESHNESS = { everyMs: 30_000, keepPrevious: true };

function Standing({ run, league }: { run: Run; league: Comparison }) {
  const column = league.runs.find(({ runs }) => runs.includes(run.id));
  const score = league.scores.find((each) => each.run === column?.id);
  const assessment = league.sections[0]?.assessments?.find((each) => each.run === column?.id);
  const scored = league.scores.filter(({ place }) => place !== null).length;
  const isOfModel = league.group === 'model';
  const href = withQuery(named('/leagues', run.suite), { target: run.target });
  return (
    <Panel
      title={isOfModel ? 'Standing of its model' : 'Standing'}
      subtitle={isOfModel && `Of all drives of ${run.model} together, not of this one.`}
      class="assessment"
      actions={<a href={href}>League table of {run.suite}</a>}
    >
      {score?.place && scored > 1 ? (
        <div class="headline-figures scores">
          <Stat label="Place" value={`${score.place} of ${scored}`} />
          <Stat label="Score" value={formatNumber(score.overall)} />
          {league.score_parts.map(({ name, title }) => (
            <Stat key={name} label={title} value={formatNumber(score.parts[name] ?? null)} />
          ))}
        </div>
      ) : (
        league.runs.length === 1 && <p class="muted">No other drive of its kind has finished this suite yet.</p>
      )}
      {assessment && <AssessmentBody assessment={assessment} />}
    </Panel>
  );
}

function Headlines({ run, own }: { run: Run; own: Comparison }) {
  const table = own.sections.find(({ id }) => id === 'headline')?.tables[0];
  const row = table?.rows[0];
  if (!table || !row) return null;
  return (
    <Panel title="Headline figures">
      <div class="headline-figures">
        {table.columns.map(({ title, unit }, index) => {
          const cell = row.cells[index];
          const notes = [...(row.notes ?? []), ...(cell?.notes ?? [])].map((note) => table.notes[note - 1]);
          const value = cell?.value == null ? cell?.text : `${cell.text} ${unit}`;
          return (
            <a key={index} href={`/runs/${run.id}?result=${cell?.result}`}>
              <Stat label={title} value={value} note={joinParts(...notes)} />
            </a>
          );
        })}
      </div>
    </Panel>
  );
}

function Findings({ run, own }: { run: Run; own: Comparison }) {
  const findings = own.sections.flatMap((section) => section.findings);
  const flagged = run.results.filter(({ flags }) => flags.length > 0).length;
  const unfinished = run.results.filter(({ state }) => state !== 'done').length;
  const remarks = (
    <>
      {flagged > 0 && <Badge tone="warning">{flagged} flagged</Badge>}
      {unfinished > 0 && <Badge tone="warning">{unfinished} not measured</Badge>}
      <a href={`/runs/${run.id}?tab=results`}>All {plural(run.results.length, 'result')}</a>
    </>
  );
  return (
    <Panel title="Findings" actions={remarks} flush>
      <ul class="lines">
        {findings.map(({ result, title, text }) => (
          <li key={result}>
            <span>
              <a href={`/runs/${run.id}?result=${result}`}>{title}</a>: {capitalise(text)}
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function RunSummary({ run }: { run: Run }) {
  const { units } = usePreferences();
  const own = useResource<Comparison>(withQuery('/compare', { runs: run.id, units, rows: 'false' }), FRESHNESS);
  const leaguePath = withQuery('/compare', {
    league: run.suite,
    with: run.id,
    sections: 'conclusions',
    units,
    rows: 'false',
  });
  const league = useResource<Comparison>(run.state === 'done' ? leaguePath : null, FRESHNESS);
  return (
    <>
      {run.state === 'done' && <Loaded resource={league}>{(loaded) => <Standing run={run} league={loaded} />}</Loaded>}
      <Loaded resource={own}>
        {(loaded) => (
          <>
            <Headlines run={run} own={loaded} />
            <Findings run={run} own={loaded} />
          </>
        )}
      </Loaded>
    </>
  );
}
