// Which view each path shows, and the menu that leads to them.
import type { JSX } from 'preact';
import type { IconName } from '../ui/Icon';
import { Page } from '../ui/layout';
import { Empty } from '../ui/states';
import { AuditPage } from '../views/access/AuditPage';
import { TokensPage } from '../views/access/TokensPage';
import { ComparePage } from '../views/compare/ComparePage';
import { LeaguePage } from '../views/conclusions/LeaguePage';
import { DrivePage } from '../views/drives/DrivePage';
import { DrivesPage } from '../views/drives/DrivesPage';
import { LabPage } from '../views/lab/LabPage';
import { ImportsPage } from '../views/imports/ImportsPage';
import { TracePage } from '../views/library/TracePage';
import { TracesPage } from '../views/library/TracesPage';
import { NewRunPage } from '../views/queue/NewRunPage';
import { QueuePage } from '../views/queue/QueuePage';
import { ReferencePage } from '../views/reference/ReferencePage';
import { RunPage } from '../views/runs/RunPage';
import { RunsPage } from '../views/runs/RunsPage';
import { NewSuitePage, SuitePage } from '../views/suites/SuitePage';
import { SuitesPage } from '../views/suites/SuitesPage';

export interface MenuItem {
  href: string;
  title: string;
  icon: IconName;
  /** Pressed after "g". */
  key: string;
}

export const MENU: { title?: string; forOperators?: boolean; items: MenuItem[] }[] = [
  {
    items: [
      { href: '/', title: 'Lab', icon: 'lab', key: 'l' },
      { href: '/queue', title: 'Queue', icon: 'queue', key: 'q' },
      { href: '/runs', title: 'Runs', icon: 'runs', key: 'r' },
      { href: '/compare', title: 'Compare', icon: 'compare', key: 'c' },
      { href: '/drives', title: 'Drives', icon: 'drive', key: 'd' },
    ],
  },
  {
    title: 'Library',
    items: [
      { href: '/suites', title: 'Suites', icon: 'suite', key: 's' },
      { href: '/traces', title: 'Traces', icon: 'trace', key: 't' },
      { href: '/imports', title: 'Imports', icon: 'upload', key: 'i' },
      { href: '/reference', title: 'API', icon: 'code', key: 'a' },
    ],
  },
  {
    title: 'Access',
    forOperators: true,
    items: [
      { href: '/tokens', title: 'Tokens', icon: 'key', key: 'k' },
      { href: '/audit', title: 'Audit log', icon: 'audit', key: 'u' },
    ],
  },
];

const ROUTES: { pattern: RegExp; view: (part: string) => JSX.Element; forOperators?: boolean }[] = [
  { pattern: /^\/$/, view: () => <LabPage /> },
  { pattern: /^\/queue$/, view: () => <QueuePage /> },
  { pattern: /^\/queue\/new$/, view: () => <NewRunPage />, forOperators: true },
  { pattern: /^\/runs$/, view: () => <RunsPage /> },
  { pattern: /^\/runs\/(\d+)$/, view: (id) => <RunPage id={Number(id)} /> },
  { pattern: /^\/compare$/, view: () => <ComparePage /> },
  { pattern: /^\/leagues\/([^/]+)$/, view: (suite) => <LeaguePage suite={decodeURIComponent(suite)} /> },
  { pattern: /^\/drives$/, view: () => <DrivesPage /> },
  { pattern: /^\/drives\/(\d+)$/, view: (id) => <DrivePage id={Number(id)} /> },
  { pattern: /^\/suites$/, view: () => <SuitesPage /> },
  { pattern: /^\/suites\/~new$/, view: () => <NewSuitePage />, forOperators: true },
  { pattern: /^\/suites\/([^/]+)$/, view: (name) => <SuitePage name={decodeURIComponent(name)} /> },
  { pattern: /^\/traces$/, view: () => <TracesPage /> },
  { pattern: /^\/traces\/([^/]+)$/, view: (name) => <TracePage name={decodeURIComponent(name)} /> },
  { pattern: /^\/imports$/, view: () => <ImportsPage /> },
  { pattern: /^\/reference$/, view: () => <ReferencePage /> },
  { pattern: /^\/tokens$/, view: () => <TokensPage />, forOperators: true },
  { pattern: /^\/audit$/, view: () => <AuditPage />, forOperators: true },
];

export function DeadEnd({ title, reason }: { title: string; reason: string }) {
  return (
    <Page title={title}>
      <Empty icon="info" title={reason}>
        <a href="/">Go to the lab</a>
      </Empty>
    </Page>
  );
}

export function viewAt(path: string, isOperator: boolean): JSX.Element {
  const cleanPath = path.replace(/(?<=.)\/$/, '');
  const route = ROUTES.find(({ pattern }) => pattern.test(cleanPath));
  if (!route) return <DeadEnd title="Not found" reason="There is no page at this address" />;
  if (route.forOperators && !isOperator)
    return <DeadEnd title="For operators" reason="You are signed in as a viewer" />;
  return route.view(route.pattern.exec(cleanPath)?.[1] ?? '');
}
