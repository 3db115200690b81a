// The frames that every view is made of.
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface PageProps {
  title: string;
  /** Shown in place of the plain title. */
  heading?: ComponentChildren;
  subtitle?: ComponentChildren;
  parent?: { title: string; href: string };
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, heading, subtitle, parent, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · ssdlab`;
  }, [title]);
  return (
    <div class="page">
      <header class="page-header">
        <div>
          {parent && (
            <a class="breadcrumb" href={parent.href}>
              ← {parent.title}
            </a>
          )}
          <h1>{heading ?? title}</h1>
          {subtitle && <p class="muted">{subtitle}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface PanelProps {
  title?: string;
  subtitle?: ComponentChildren;
  actions?: ComponentChildren;
  /** For tables and lists that reach the panel's edges. */
  flush?: boolean;
  class?: string;
  children: ComponentChildren;
}

export function Panel({ title, subtitle, actions, flush, class: extra = '', children }: PanelProps) {
  return (
    <section class={`panel ${extra}`} aria-label={title}>
      {title && (
        <header>
          <div>
            <h2>{title}</h2>
            {subtitle && <p class="muted small">{subtitle}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </header>
      )}
      {flush ? children : <div class="panel-body">{children}</div>}
    </section>
  );
}

export function Stat({ label, value, note }: { label: string; value: ComponentChildren; note?: ComponentChildren }) {
  return (
    <div class="stat">
      <span class="muted small">{label}</span>
      <strong>{value}</strong>
      {note && <span class="muted small">{note}</span>}
    </div>
  );
}

/** A run without an end has no share. */
export function Progress({ share, label }: { share: number | null; label: string }) {
  return <progress value={share ?? 0} max={1} aria-label={label} />;
}

export function Tabs({ tabs, current }: { tabs: { id: string; title: string; href: string }[]; current: string }) {
  const bar = useRef<HTMLElement>(null);
  // On a narrow screen the tabs scroll sideways.
  useEffect(() => {
    const tab = bar.current?.querySelector<HTMLElement>('[aria-current]');
    if (tab) bar.current?.scrollTo({ left: tab.offsetLeft - tab.offsetWidth / 2 });
  }, [current]);
  return (
    <nav ref={bar} class="tabs" aria-label="Sections">
      {tabs.map((tab) => (
        <a key={tab.id} href={tab.href} aria-current={tab.id === current ? 'page' : undefined}>
          {tab.title}
        </a>
      ))}
    </nav>
  );
}
