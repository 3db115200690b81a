// What surrounds every view: the menu, the preferences and the state of the event stream.
import { useEffect, useErrorBoundary, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../api/client';
import { followLab, lab, staleSince } from '../api/live';
import { signOut } from '../api/session';
import type { Caller } from '../api/types';
import { prefer, usePreferences } from '../lib/preferences';
import { address } from '../lib/router';
import { useSelection, useStore } from '../lib/store';
import { Questions } from '../ui/confirm';
import { Action, Segments, type Option } from '../ui/controls';
import { Icon } from '../ui/Icon';
import { Callout } from '../ui/states';
import { DeadEnd, MENU, viewAt } from './routes';
import { followShortcuts } from './shortcuts';

const UNITS: Option<'binary' | 'decimal'>[] = [
  ['binary', 'MiB'],
  ['decimal', 'MB'],
];
const THEMES: Option<'light' | 'dark'>[] = [
  ['light', 'Light'],
  ['dark', 'Dark'],
];

function Connection() {
  const isStale = useStore(staleSince) !== null;
  const hasHeard = useSelection(lab, (state) => state !== null);
  const word = isStale ? 'Stale' : hasHeard ? 'Live' : 'Connecting';
  return (
    <span class={`connection ${word.toLowerCase()}`} role="status">
      {word}
    </span>
  );
}

function SidebarFooter({ me }: { me: Caller }) {
  const { units, theme } = usePreferences();
  return (
    <footer>
      <Segments label="Units" options={UNITS} value={units} onChange={(value) => prefer('units', value)} />
      <Segments label="Theme" options={THEMES} value={theme} onChange={(value) => prefer('theme', value)} />
      <div class="row spread small">
        <span class="muted" title={`ssdlab ${me.version}`}>
          {me.name === me.role ? me.name : `${me.name} (${me.role})`}
        </span>
        <Action class="link" act={signOut}>
          Sign out
        </Action>
      </div>
    </footer>
  );
}

function Sidebar({ me, path }: { me: Caller; path: string }) {
  const [isOpen, setOpen] = useState(false);
  const groups = useMemo(() => MENU.filter((group) => !group.forOperators || me.role === 'operator'), [me.role]);
  useEffect(() => followShortcuts(groups.flatMap((group) => group.items)), [groups]);
  const section = `/${path.split('/')[1]}`;
  return (
    <aside class={isOpen ? 'sidebar open' : 'sidebar'}>
      <header>
        <a class="brand" href="/">
          <img src="/favicon.svg" alt="" /> ssdlab
        </a>
        <Connection />
        <button class="quiet square" aria-label="Menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={isOpen ? 'close' : 'menu'} />
        </button>
      </header>
      <nav aria-label="Main" onClick={() => setOpen(false)}>
        {groups.map(({ title, items }) => [
          title && <span class="overline">{title}</span>,
          ...items.map((item) => (
            <a key={item.href} href={item.href} aria-current={item.href === section ? 'page' : undefined}>
              <Icon name={item.icon} />
              {item.title}
              <kbd aria-hidden="true">g {item.key}</kbd>
            </a>
          )),
        ])}
      </nav>
      <SidebarFooter me={me} />
    </aside>
  );
}

function View({ path, me }: { path: string; me: Caller }) {
  const [error] = useErrorBoundary((cause) => console.error(cause)) as [unknown, unknown];
  if (error) return <DeadEnd title="This page could not be drawn" reason={messageOf(error)} />;
  return <Route path={path} me={me} />;
}

const Route = ({ path, me }: { path: string; me: Caller }) => viewAt(path, me.role === 'operator');

export function Shell({ me }: { me: Caller }) {
  const path = useSelection(address, (url) => url.pathname);
  const since = useStore(staleSince);
  const main = useRef<HTMLElement>(null);
  // Figures are formatted in the preferred units as they are drawn, so a change draws everything again.
  usePreferences();
  // A stream belongs to the token that opened it.
  useEffect(followLab, [me.name]);
  return (
    <div class={since ? 'shell stale' : 'shell'}>
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Sidebar me={me} path={path} />
      <main ref={main} tabIndex={-1}>
        {since && (
          <div class="banner" role="alert">
            <Callout tone="warning">
              No word from the daemon since {since.toLocaleTimeString('en-GB')}. What you see may be out of date.
              Reconnecting…
            </Callout>
          </div>
        )}
        <View key={path} path={path} me={me} />
      </main>
      <Questions />
    </div>
  );
}
