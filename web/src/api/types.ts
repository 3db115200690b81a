// What the REST API answers about the lab. Counts, bytes and nanoseconds, never formatted figures.

export type Target = 'real' | 'stand-in' | 'simulated' | 'imported';
export type Facts = Record<string, unknown>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export interface Notice {
  code: string;
  message: string;
}

export interface Identity {
  name: string;
  role: 'operator' | 'viewer' | 'agent';
  version: string;
}

export interface Bench {
  id: number;
  name: string;
  state: 'online' | 'offline';
  version: string | null;
  slots: number;
  busy_slots: number;
  seen_at: string | null;
  facts: Facts | null;
}

export interface Waiting {
  reason: 'pause' | 'slot' | 'drive' | 'agent' | 'hold';
  remaining_s: number | null;
  message: string;
}

export interface Activity {
  run: number;
  suite: string;
  test: string | null;
  title: string | null;
  step: string | null;
  waiting: Waiting | null;
  progress: number;
  remaining_s: number | null;
  bytes_per_s: number | null;
  iops: number | null;
  temperature_c: number | null;
}

export type Spec = Record<string, string | number | boolean | string[] | undefined>;
export type RunState = 'queued' | 'running' | 'held' | 'done' | 'failed' | 'cancelled';

export interface Drive {
  id: number;
  bench: string | null;
  path: string | null;
  model: string;
  serial: string | null;
  firmware: string | null;
  interface: string | null;
  target: Target;
  capacity_bytes: number;
  label: string | null;
  state: 'ready' | 'busy' | 'refused' | 'offline';
  reason: string | null;
  admittable: boolean;
  traits: Facts;
  spec: Spec;
  queued_runs: number;
  activity: Activity | null;
  last_run: { id: number; state: RunState; error: string | null } | null;
}

export interface DriveDetail extends Drive {
  facts: Facts | null;
  history: { bench: string | null; firmware: string | null; since: string }[];
}

export interface Sample {
  step: string;
  t_ms: number;
  interval_ms: number;
  read_bytes: number;
  write_bytes: number;
  temperature_c: number | null;
}

export interface LiveSamples {
  run: number | null;
  title: string | null;
  step: string | null;
  samples: Sample[];
}

export interface SuiteSummary {
  name: string;
  title: string | null;
  description: string | null;
  built_in: boolean;
  version: number | string;
  tests: number;
}

export interface ResolvedSuite {
  method?: Facts;
  tests?: ({ id: string; kind: string } & Facts)[];
}

export interface Suite extends SuiteSummary {
  text: string;
  resolved: ResolvedSuite | null;
}

export interface PlannedTrial {
  test: string;
  kind: string;
  title: string;
  skipped: string | null;
  jobs: { pause_s: number; measures: boolean; expected_s: number; write_bytes: number; steps: { name: string }[] }[];
}

export interface Plan {
  drive: number;
  label: string;
  model: string;
  serial: string | null;
  path: string;
  bench: string;
  target: Target;
  standard: boolean;
  deviations: Notice[];
  expected_s: number;
  write_bytes: number;
  tbw_percent: number | null;
  trials: PlannedTrial[];
}

export interface RunSummary {
  id: number;
  drive: number;
  label: string;
  model: string;
  serial: string | null;
  interface: string | null;
  tags: string[] | null;
  firmware: string | null;
  capacity_bytes: number | null;
  bench: string | null;
  target: Target;
  suite: string;
  suite_version: number | string | null;
  state: RunState;
  error: string | null;
  priority: number;
  note: string | null;
  submitter: string | null;
  standard: boolean;
  deviations: Notice[];
  waiting: Waiting | null;
  progress: number;
  remaining_s: number | null;
  current: { test: string; title: string; step: string | null } | null;
  write_bytes: number | null;
  created_at: string;
  started_at: string | null;
  ended_at: string | null;
}

export interface Health {
  values?: Record<string, number>;
  reason?: string;
}

export interface Run extends RunSummary {
  results: Result[];
  resolved_suite: ResolvedSuite | null;
  bench_facts: Facts | null;
  drive_facts: Facts | null;
  health: { before: Health | null; after: Health | null; differences: Record<string, number> | null } | null;
}

export interface Correction {
  value: string | number;
  computed: string | number | null;
  note: string | null;
}

export interface Result {
  id: number;
  run: number;
  test: string;
  kind: string;
  title: string;
  state: 'pending' | 'running' | 'done' | 'skipped' | 'failed';
  reason: string | null;
  point: { unit?: string };
  attempt: number;
  pause_s: number | null;
  deviations: Notice[] | null;
  flags: Notice[];
  metrics: Record<string, number | null>;
  verdicts: Record<string, string>;
  corrections: Record<string, Correction> | null;
  excluded: boolean;
  note: string | null;
  sentence: string | null;
  attempts?: { id: number; attempt: number; state: string; reason: string | null }[];
}

export interface TimelineEntry {
  trial: number;
  test: string;
  title: string;
  attempt: number;
  phase: 'prepare' | 'pause' | 'measure';
  state: 'done' | 'running' | 'pending' | 'spoiled' | 'interrupted' | 'failed' | 'cancelled';
  start_s: number;
  length_s: number;
  planned_s: number;
  error: string | null;
  steps: { name: string; kind: string; elapsed_s: number | null; write_bytes: number | null }[] | null;
}

export interface Metric {
  name: string;
  title: string;
  unit: string;
  main: boolean;
}

export interface Kind {
  name: string;
  title: string;
  metrics: Metric[];
  verdicts: { name: string; title: string; words: string[] }[];
}
