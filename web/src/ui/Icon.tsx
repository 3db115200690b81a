const PATHS = {
  lab: 'M2 8h3l2-5 2 10 2-5h3',
  queue: 'M2.5 4h11M2.5 8h11M2.5 12h6',
  runs: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 2',
  compare: 'M3 2v12M3 4h10M3 8h7M3 12h4',
  drive: 'M2 4h12v8H2zM5 8h3M11 8h.01',
  suite: 'M4 2h6l3 3v9H4zM6.5 8h4M6.5 11h4',
  trace: 'M2 12V8M5 12V4M8 12V9M11 12V6M14 12V3',
  upload: 'M8 10V2M5 5l3-3 3 3M3 11v3h10v-3',
  download: 'M8 2v8M5 7l3 3 3-3M3 11v3h10v-3',
  code: 'M5 4 1.5 8 5 12M11 4l3.5 4L11 12',
  key: 'M5 8a3 3 0 1 0 0 6 3 3 0 0 0 0-6M7 9l6-6M11 5l2 2',
  audit: 'M8 2 3 4v4c0 3 2 5 5 6 3-1 5-3 5-6V4zM6 8l1.5 1.5L10 7',
  plus: 'M8 3v10M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  check: 'M3 8.5 6.5 12 13 4.5',
  up: 'M4 10l4-4 4 4',
  down: 'M4 6l4 4 4-4',
  first: 'M4 12l4-4 4 4M4 4h8',
  widen: 'M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9',
  menu: 'M2 4h12M2 8h12M2 12h12',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5 14 14',
  warning: 'M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01',
  info: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5.25v.01',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
