// What the REST API answers about comparisons: tables and charts that are ready to draw.
import type { Notice, RunState } from './types';

export interface ComparedRun {
  id: number;
  label: string;
  drive: number;
  colour: number;
  suite: string;
  state: RunState;
  marks: string[];
}

export interface Cell {
  text: string;
  result?: number;
  rank?: number;
  percent_of_best?: number;
  percent_of_reference?: number;
  comparable?: boolean;
  /** Footnotes, counted from 1. */
  notes?: number[];
}

export interface ReportTable {
  id: string;
  title: string;
  subtitle: string | null;
  heading: string;
  columns: { title: string; unit: string | null; better: 'higher' | 'lower' | null; numeric: boolean }[];
  rows: { title: string; run: number | null; cells: Cell[] }[];
  notes: string[];
}

export interface Section {
  id: string;
  title: string;
  shown: boolean;
  tables: ReportTable[];
  findings: { run: number; result: number; title: string; text: string }[];
}

export interface Comparison {
  title: string;
  reference: number | null;
  notes: Notice[];
  runs: ComparedRun[];
  sections: Section[];
}

export interface SavedComparison {
  name: string;
  title: string | null;
  mode: 'latest' | 'frozen';
  runs: number[];
  reference: number | null;
  sections: string[] | null;
  saved_at: string;
}

export interface Axis {
  title: string;
  unit: string | null;
  log?: boolean;
}

export interface Series {
  label: string;
  run?: number | null;
  colour: number;
  style: 'line' | 'dashed' | 'dots';
  axis: 'y' | 'y2';
  reference?: boolean;
  comparable?: boolean;
  note?: string | null;
  x: number[];
  y: (number | null)[];
  texts?: (string | null)[];
}

export interface Chart {
  id: string;
  section?: string;
  type: 'bars' | 'curves' | 'series';
  title: string;
  subtitle?: string | null;
  better?: 'higher' | 'lower' | null;
  x: Axis;
  y: Axis;
  y2: Axis | null;
  categories: string[];
  series: Series[];
  bands: { title: string; from: number; to: number }[];
  marks: { title: string; x: number }[];
}
