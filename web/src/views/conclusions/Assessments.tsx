// What the daemon concludes about each drive. Every claim leads to the figure that it comes from.
import type { Assessment, Comparison, Statement } from '../../api/types';
import { Panel } from '../../ui/layout';
import { RunName } from '../compare/ReportTable';

function Statements({ title, items }: { title: 'Strengths' | 'Weaknesses'; items: Statement[] }) {
  if (items.length === 0) return null;
  return (
    <ul class={`statements ${title.toLowerCase()}`} aria-label={title}>
      {items.map((statement) => (
        <li key={statement.text}>
          <a href={`/runs/${statement.run}?result=${statement.result}`}>{statement.text}</a>
        </li>
      ))}
    </ul>
  );
}

export function AssessmentBody({ assessment }: { assessment: Assessment }) {
  return (
    <>
      {assessment.text && <p>{assessment.text}</p>}
      <Statements title="Strengths" items={assessment.strengths} />
      <Statements title="Weaknesses" items={assessment.weaknesses} />
    </>
  );
}

export function Assessments({ items, comparison }: { items: Assessment[]; comparison: Comparison }) {
  if (items.length === 0) return null;
  return (
    <div class="assessments">
      {items.map((assessment) => {
        const run = comparison.runs.find(({ id }) => id === assessment.run);
        return (
          <Panel key={assessment.run} class="assessment">
            <h3>{run && <RunName run={run} />}</h3>
            <AssessmentBody assessment={assessment} />
          </Panel>
        );
      })}
    </div>
  );
}
