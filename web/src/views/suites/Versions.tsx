// A suite's earlier versions, to read and to restore.
import { change, named } from '../../api/client';
import { useList, useResource } from '../../api/resource';
import type { Suite, SuiteVersion } from '../../api/types';
import { formatTime, UNKNOWN } from '../../lib/format';
import { navigate, withQuery } from '../../lib/router';
import { Badge } from '../../ui/badges';
import { Action, ForOperators } from '../../ui/controls';
import { saveEdit } from '../../ui/edits';
import { Panel } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { Table, type Column } from '../../ui/Table';
import { toast } from '../../ui/Toasts';
import { SuiteText } from './SuiteText';

export type SeenSuite = Pick<Suite, 'version' | 'text'>;

/** Saves a text in the place of the one that was seen. */
export const replaceSuite = (name: string, seen: SeenSuite, text: string) =>
  saveEdit<SeenSuite>({
    method: 'PUT',
    path: named('/suites', name),
    body: text,
    seen,
    fieldsOf: (suite) => ({ Text: suite.text }),
    show: (now) => (
      <>
        <SuiteText label={`Version ${now.version}`} text={now.text.trimEnd()} other={seen.text} />
        <p class="muted">
          Their changes are marked. If you replace them, they stay to be seen as version {now.version}.
        </p>
      </>
    ),
  });

export const createSuite = (name: string, text: string) =>
  change<Suite>('PUT', named('/suites', name), text, { headers: { 'If-None-Match': '*' } });

export function Versions({ name, present }: { name: string; present?: number | null }) {
  const path = named('/suites', name);
  const versions = useList<SuiteVersion>(`${path}/versions`).data ?? [];
  const columns: Column<SuiteVersion>[] = [
    {
      title: 'Version',
      cell: ({ version }) => (
        <div class="row">
          <a href={withQuery(path, { version })}>Version {version}</a>
          {version === present && <Badge tone="info">Present</Badge>}
        </div>
      ),
    },
    { title: 'Saved by', cell: ({ author }) => author ?? UNKNOWN },
    { title: 'Saved', kind: 'number', cell: ({ saved_at }) => formatTime(saved_at) },
  ];
  if (versions.length === 0) return null;
  return (
    <Panel title="Versions" flush>
      <Table columns={columns} rows={versions} keyOf={({ version }) => version} />
    </Panel>
  );
}

/** There is no present one if the suite has been deleted. */
export function EarlierVersion({ name, version, present }: { name: string; version: number; present?: Suite }) {
  const path = named('/suites', name);
  const earlier = useResource<Suite>(withQuery(path, { version }), { follow: 'nothing' });
  const restore = async ({ text }: Suite) => {
    const saved = await (present ? replaceSuite(name, present, text) : createSuite(name, text));
    toast(`Restored version ${version}, as version ${saved.version}.`);
    navigate(path);
  };
  return (
    <Loaded resource={earlier}>
      {(suite) => (
        <Panel
          title={`Version ${version}`}
          subtitle={
            present ? `Marked lines are not in the present version, ${present.version}.` : 'Of a deleted suite.'
          }
          actions={
            <ForOperators>
              <Action act={() => restore(suite)}>Restore this version</Action>
            </ForOperators>
          }
        >
          <SuiteText text={suite.text.trimEnd()} other={present?.text} />
        </Panel>
      )}
    </Loaded>
  );
}
