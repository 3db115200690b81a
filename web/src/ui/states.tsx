// What a view shows when it has nothing, is waiting, or has failed.
import type { ComponentChildren } from 'preact';
import { ApiError } from '../api/client';
import type { Resource } from '../api/resource';
import { capitalise } from '../lib/format';
import { Icon, type IconName } from './Icon';

export type Tone = 'neutral' | 'info' | 'good' | 'warning' | 'bad';

export function Callout({ tone, title, children }: { tone: Tone; title?: string; children?: ComponentChildren }) {
  const icon = tone === 'bad' || tone === 'warning' ? 'warning' : tone === 'good' ? 'check' : 'info';
  return (
    <div class={`callout ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon name={icon} />
      <div>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <div class="muted">{children}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

function Failure({ error, retry }: { error: Error; retry: () => void }) {
  const isFinal = error instanceof ApiError && error.status >= 400 && error.status < 500;
  return (
    <Callout tone="bad">
      {capitalise(error.message)}{' '}
      {!isFinal && (
        <button class="link" onClick={retry}>
          Try again
        </button>
      )}
    </Callout>
  );
}

interface LoadedProps<Data> {
  resource: Resource<Data>;
  children: (data: Data) => ComponentChildren;
}

export function Loaded<Data>({ resource: { data, error, reload }, children }: LoadedProps<Data>) {
  // The stale banner already tells of an outage.
  const isOutage = data !== undefined && error instanceof ApiError && error.status === 0;
  return (
    <>
      {error && !isOutage && <Failure error={error} retry={reload} />}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
