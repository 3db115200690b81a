// A run's results, one a line. Those that are open are in the URL, so a result can be linked to.
import { useEffect, useRef } from 'preact/hooks';
import type { Kind, Result } from '../../api/types';
import { groupBy, toggled } from '../../lib/collections';
import { capitalise, plural } from '../../lib/format';
import { usePreferences } from '../../lib/preferences';
import { changeQuery, parseIds, useQuery } from '../../lib/router';
import { Badge, StateBadge } from '../../ui/badges';
import { Icon } from '../../ui/Icon';
import { Panel } from '../../ui/layout';
import { Empty } from '../../ui/states';
import { RepeatsPanel } from './Repeats';
import { describeMetric, metricsOf } from './result';
import { ResultDetail } from './ResultDetail';

const FIGURES_IN_A_LINE = 3;

function ResultMarks({ result }: { result: Result }) {
  return (
    <>
      {result.state !== 'done' && <StateBadge state={result.state} />}
      {result.flags.length > 0 && (
        <Badge tone="warning" title={result.flags.map(({ message }) => message).join('\n')}>
          {plural(result.flags.length, 'flag')}
        </Badge>
      )}
      {(result.repeat > 1 || result.over_repeats) && <Badge>Repeat {result.repeat}</Badge>}
      {result.attempt > 1 && <Badge tone="warning">Attempt {result.attempt}</Badge>}
      {Object.keys(result.corrections ?? {}).length > 0 && <Badge tone="info">Corrected</Badge>}
      {result.excluded && <Badge tone="bad">Excluded</Badge>}
    </>
  );
}

function ResultItem({
  result,
  kind,
  isOpen,
  toggle,
}: {
  result: Result;
  kind?: Kind;
  isOpen: boolean;
  toggle: () => void;
}) {
  const figures = metricsOf(result, kind).filter((metric) => metric.main);
  const { units } = usePreferences();
  const sentence = result.reason ?? (units === 'decimal' ? result.sentence_decimal : result.sentence);
  return (
    <li class={isOpen ? 'result open' : 'result'}>
      <button class="result-line" aria-expanded={isOpen} onClick={toggle}>
        <Icon name="down" />
        <span class="result-text">
          <span class="row tight">
            <strong>{result.title}</strong>
            <ResultMarks result={result} />
          </span>
          {sentence && <span class="muted block">{capitalise(sentence)}</span>}
          {result.note && <em class="block">Note: {result.note}</em>}
        </span>
        <span class="result-figures">
          {figures.slice(0, FIGURES_IN_A_LINE).map((metric) => (
            <span key={metric.name}>
              <strong class="block">{describeMetric(result, metric)}</strong>
              <span class="muted small">{metric.title}</span>
            </span>
          ))}
        </span>
      </button>
      {isOpen && <ResultDetail result={result} kind={kind} />}
    </li>
  );
}

export function Results({ results, kinds }: { results: Result[]; kinds: Kind[] }) {
  const open = parseIds(useQuery()('result'));
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    frame.current?.querySelector('.result.open')?.scrollIntoView();
  }, []);
  // The few tests that come to a verdict would be lost below dozens of points of sweeps.
  const hasVerdicts = (name: string) => Number(!!kinds.find((kind) => kind.name === name)?.verdicts.length);
  const groups = [...groupBy(results, (result) => result.kind)].sort(([a], [b]) => hasVerdicts(b) - hasVerdicts(a));
  if (results.length === 0) return <Empty icon="runs" title="This run has no results" />;
  return (
    <div ref={frame} class="stack tight">
      <RepeatsPanel results={results} kinds={kinds} />
      {groups.map(([name, members]) => (
        <Panel key={name} flush>
          <ul>
            {members.map((result) => (
              <ResultItem
                key={result.id}
                result={result}
                kind={kinds.find((kind) => kind.name === name)}
                isOpen={open.includes(result.id)}
                toggle={() => changeQuery({ result: toggled(open, result.id).join() })}
              />
            ))}
          </ul>
        </Panel>
      ))}
    </div>
  );
}
