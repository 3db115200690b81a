import { lab, type Lab } from '../../api/live';
import type { Activity, Bench, Drive } from '../../api/types';
import { groupBy, naturalOrder, sum } from '../../lib/collections';
import { formatEstimate, formatFinish, formatSpeed, joinParts, plural, UNKNOWN } from '../../lib/format';
import { useQuery } from '../../lib/router';
import { useStore } from '../../lib/store';
import { StateBadge } from '../../ui/badges';
import { FactList, factEntries } from '../../ui/Facts';
import { Page, Panel, Stat } from '../../ui/layout';
import { isAnyTraitChosen } from '../../ui/SelectionFilters';
import { Empty, Loading } from '../../ui/states';
import { DriveFilters, driveMatches } from '../drives/filter';
import { QueueButton } from '../queue/actions';
import { Attention } from './Attention';
import { DriveCard } from './DriveCard';

/** A held or stuck run has no estimate, and may well be the last to end. */
function Finish({ activities }: { activities: Activity[] }) {
  const label = 'Current runs end';
  const estimates = activities.flatMap(({ remaining_s }) => remaining_s ?? []);
  if (estimates.length === 0)
    return (
      <Stat label={label} value={UNKNOWN} note={activities.length > 0 ? 'No estimate yet' : 'Nothing is under way'} />
    );
  const longest = Math.max(...estimates);
  const unknown = activities.length - estimates.length;
  if (unknown > 0)
    return (
      <Stat label={label} value={`After ${formatFinish(longest)}`} note={`No estimate for ${plural(unknown, 'run')}`} />
    );
  return <Stat label={label} value={formatFinish(longest)} note={`in about ${formatEstimate(longest)}`} />;
}

function Summary({ benches, drives }: { benches: Bench[]; drives: Drive[] }) {
  const online = benches.filter(({ state }) => state === 'online');
  const activities = drives.flatMap(({ activity }) => activity ?? []);
  const pausing = activities.filter(({ waiting }) => waiting?.reason === 'pause').length;
  const speed = sum(activities, (activity) => (activity.waiting ? 0 : (activity.bytes_per_s ?? 0)));
  return (
    <div class="stats">
      <Stat
        label="Benches online"
        value={`${online.length} of ${benches.length}`}
        note={`${sum(online, (bench) => bench.busy_slots)} of ${plural(
          sum(online, (bench) => bench.slots),
          'slot',
        )} in use`}
      />
      <Stat
        label="Drives at work"
        value={`${drives.filter(({ state }) => state === 'busy').length} of ${drives.filter(({ state }) => state !== 'offline').length}`}
        note={joinParts(`${formatSpeed(speed)} in all`, pausing > 0 && `${pausing} in a pause`)}
      />
      <Stat
        label="Runs queued"
        value={sum(drives, (drive) => drive.queued_runs)}
        note={<a href="/queue">See the queue</a>}
      />
      <Finish activities={activities} />
    </div>
  );
}

function BenchSection({ bench, drives, trends }: { bench: Bench; drives: Drive[]; trends: Lab['trends'] }) {
  return (
    <section class="bench" aria-label={`Bench ${bench.name}`}>
      <details>
        <summary>
          <h2>{bench.name}</h2>
          <StateBadge state={bench.state} />
          <span class="muted small">
            {joinParts(plural(drives.length, 'drive'), `${bench.busy_slots} of ${plural(bench.slots, 'slot')} in use`)}
          </span>
        </summary>
        <Panel class="columns">
          <FactList entries={[['Agent', bench.version], ...factEntries(bench.facts)]} />
        </Panel>
      </details>
      <div class="drive-cards">
        {drives.map((drive) => (
          <DriveCard key={drive.id} drive={drive} speeds={trends.get(drive.id)} />
        ))}
      </div>
    </section>
  );
}

/** Drives that left the lab long ago would crowd out the rest. */
const isPresent = (drive: Drive) => drive.state !== 'offline' || drive.activity !== null || drive.queued_runs > 0;

function Benches({ state }: { state: Lab }) {
  const query = useQuery();
  const drives = [...state.drives.values()].filter((drive) => drive.bench !== null && !drive.bench_removed);
  const isSought = Boolean(query('search') || query('state'));
  const isFiltered = isSought || isAnyTraitChosen(query);
  const shown = drives.filter((drive) => driveMatches(drive, query) && (isSought || isPresent(drive)));
  const byBench = groupBy(shown, (drive) => drive.bench);
  const benches = state.benches
    .filter(({ name }) => !isFiltered || byBench.has(name))
    .sort((a, b) => naturalOrder(a.name, b.name));
  return (
    <>
      <Summary benches={state.benches} drives={drives} />
      <Attention benches={state.benches} drives={drives} />
      <DriveFilters />
      {benches.map((bench) => (
        <BenchSection key={bench.id} bench={bench} drives={byBench.get(bench.name) ?? []} trends={state.trends} />
      ))}
      {benches.length === 0 && <Empty icon="search" title="No drive matches" />}
    </>
  );
}

function NoBenches() {
  return (
    <Empty icon="lab" title="No bench has connected yet">
      <p>Start an agent on a test bench, and its drives appear here.</p>
      <pre>
        ssdlab-agent run --daemon {location.origin} --token-file agent.token \{'\n'}
        {'  '}--state /var/lib/ssdlab-agent --bench NAME --drive PATH
      </pre>
    </Empty>
  );
}

export function LabPage() {
  const state = useStore(lab);
  return (
    <Page title="Lab" actions={<QueueButton />}>
      {!state ? <Loading /> : state.benches.length === 0 ? <NoBenches /> : <Benches state={state} />}
    </Page>
  );
}
