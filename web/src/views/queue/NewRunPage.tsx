// Choosing drives and a suite. The choice is in the URL; nothing is queued before the plan is confirmed.
import { ask } from '../../api/client';
import { lab } from '../../api/live';
import { useList, useLoaded } from '../../api/resource';
import type { Drive, Page as List, Plan, SuiteSummary } from '../../api/types';
import { naturalOrder, toggled } from '../../lib/collections';
import { formatCapacity, joinParts, plural } from '../../lib/format';
import { changeQuery, parseIds, useQuery } from '../../lib/router';
import { useStore } from '../../lib/store';
import { DriveName, nameOf, StateBadge } from '../../ui/badges';
import { Search } from '../../ui/controls';
import { Page, Panel } from '../../ui/layout';
import { Empty, Loaded, Loading } from '../../ui/states';
import { driveMatches, DriveTraitFilters } from '../drives/filter';
import { canTakeRuns } from './actions';
import { OrderOptionFields, orderOptionsOf } from './OrderOptions';
import { PlanPanel } from './PlanPanel';

function DriveChoice({ drive, chosen }: { drive: Drive; chosen: number[] }) {
  const isChosen = chosen.includes(drive.id);
  return (
    <label class="choice">
      <input
        type="checkbox"
        checked={isChosen}
        disabled={!isChosen && !canTakeRuns(drive)}
        onChange={() => changeQuery({ drives: toggled(chosen, drive.id).join() })}
      />
      <span>
        <DriveName id={drive.id} name={nameOf(drive)} />
        <span class="muted small block">
          {joinParts(drive.bench, formatCapacity(drive.capacity_bytes), drive.reason ?? (drive.serial || drive.path))}
        </span>
      </span>
      <StateBadge state={drive.state} />
    </label>
  );
}

function DrivePicker({ chosen }: { chosen: number[] }) {
  const state = useStore(lab);
  const query = useQuery();
  const drives = [...(state?.drives.values() ?? [])]
    .filter((drive) => chosen.includes(drive.id) || (drive.state !== 'offline' && driveMatches(drive, query)))
    .sort((a, b) => naturalOrder(a.bench ?? '', b.bench ?? '') || a.id - b.id);
  const ready = drives.filter((drive) => drive.state === 'ready').map(({ id }) => id);
  const actions = (
    <>
      <Search label="Search drives" />
      {chosen.length > 0 ? (
        <button onClick={() => changeQuery({ drives: null })}>Clear</button>
      ) : (
        <button disabled={ready.length === 0} onClick={() => changeQuery({ drives: ready.join() })}>
          All ready
        </button>
      )}
    </>
  );
  return (
    <Panel title="1. Drives" actions={actions} flush>
      <div class="panel-body row">
        <DriveTraitFilters />
      </div>
      {!state && <Loading />}
      {state && drives.length === 0 && <Empty icon="drive" title="No drive to choose" />}
      <div class="choices">
        {drives.map((drive) => (
          <DriveChoice key={drive.id} drive={drive} chosen={chosen} />
        ))}
      </div>
    </Panel>
  );
}

/** The choice of a link may be far down the list. */
function showChosen(list: HTMLElement | null) {
  const chosen = list?.querySelector<HTMLElement>('.choice:has(:checked)');
  if (list && chosen) list.scrollTop = chosen.offsetTop - list.offsetTop;
}

function SuitePicker({ chosen }: { chosen: string }) {
  const suites = useList<SuiteSummary>('/suites');
  return (
    <Panel
      title="2. Suite"
      actions={chosen && <a href={`/suites/${encodeURIComponent(chosen)}`}>View {chosen}</a>}
      flush
    >
      <Loaded resource={suites}>
        {(items) => (
          <div ref={showChosen} class="choices" role="radiogroup" aria-label="Suite">
            {items.map(({ name, title, tests }) => (
              <label key={name} class="choice">
                <input
                  type="radio"
                  name="suite"
                  checked={name === chosen}
                  onChange={() => changeQuery({ suite: name, version: null })}
                />
                <span>
                  <strong>{name}</strong>
                  <span class="muted small block">{joinParts(title, plural(tests, 'test'))}</span>
                </span>
              </label>
            ))}
          </div>
        )}
      </Loaded>
      <OrderOptionFields />
    </Panel>
  );
}

export function NewRunPage() {
  const query = useQuery();
  const drives = parseIds(query('drives'));
  const suite = query('suite');
  const options = orderOptionsOf(query);
  const key = suite && drives.length > 0 ? JSON.stringify([suite, drives, options]) : null;
  // Planning as nonstandard shows the deviations, which the operator must then accept.
  const order = { suite, drives, ...options, nonstandard: true, dry_run: true };
  const plans = useLoaded(key, (signal) => ask<List<Plan>>('POST', '/runs', order, { signal }), { follow: 'nothing' });
  return (
    <Page title="Queue a run" parent={{ title: 'Queue', href: '/queue' }}>
      <div class="halves">
        <DrivePicker chosen={drives} />
        <SuitePicker chosen={suite} />
      </div>
      {key === null ? (
        <Panel title="3. Plan">
          <p class="muted">Choose drives and a suite to see how long it takes and what it erases.</p>
        </Panel>
      ) : (
        <Loaded resource={plans}>
          {({ items }) => <PlanPanel key={key} suite={suite} options={options} plans={items} replan={plans.reload} />}
        </Loaded>
      )}
    </Page>
  );
}
