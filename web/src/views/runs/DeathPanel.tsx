// What is known of the end of a drive that died in its test.
import type { Result } from '../../api/types';
import { capitalise, formatTime } from '../../lib/format';
import { factEntries, FactList, type Entry } from '../../ui/Facts';
import { Panel } from '../../ui/layout';

export function DeathPanel({ result }: { result: Result }) {
  const { death } = result.details;
  if (!death) return null;
  const messages = death.kernel_messages;
  const entries: Entry[] = [
    ['When', formatTime(death.time)],
    ['How', capitalise(death.how)],
    ['Last error', death.last_error && capitalise(death.last_error)],
    ['The kernel said', messages.length > 0 ? <pre class="kernel-messages">{messages.join('\n')}</pre> : 'Nothing'],
  ];
  const health = factEntries(death.health);
  return (
    <div class="halves">
      <Panel title="The drive's death">
        <FactList entries={entries} />
      </Panel>
      {health.length > 0 && (
        <Panel title="Its last health">
          <FactList entries={health} />
        </Panel>
      )}
    </div>
  );
}
