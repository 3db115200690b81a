import { ApiError, ask, named } from '../../api/client';
import { useResource } from '../../api/resource';
import { useIsOperator } from '../../api/session';
import type { Suite } from '../../api/types';
import { joinParts } from '../../lib/format';
import { navigate, useQuery, withQuery } from '../../lib/router';
import { ConfirmButton } from '../../ui/confirm';
import { Page, Panel } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { QueueButton } from '../queue/actions';
import { ResolvedTests } from './ResolvedTests';
import { SuiteEditor } from './SuiteEditor';
import { SuiteText } from './SuiteText';
import { EarlierVersion, Versions } from './Versions';

const PARENT = { title: 'Suites', href: '/suites' };

const FIRST_TEXT = `title: Random reads
method: {fills: 1, trim: true, pause: 15m, region: 32GiB, duration: 40s}
tests:
  - {id: random-read, kind: io, pattern: random, read_percent: 100, block: 4KiB, depth: [1, 4, 32]}
`;

function SuiteActions({ suite: { name, built_in } }: { suite: Suite }) {
  const path = named('/suites', name);
  const remove = () => ask('DELETE', path).then(() => navigate('/suites'));
  return (
    <>
      {!built_in && (
        <>
          <ConfirmButton label="Delete…" title={`Delete ${name}?`} verb="Delete" danger act={remove}>
            <p>
              Runs that were made with it keep their own copy, and its versions can still be restored from this address.
            </p>
          </ConfirmButton>
          <a class="button" href={`${path}?edit=true`}>
            Edit
          </a>
        </>
      )}
      <a class="button" href={withQuery('/suites/~new', { from: name })}>
        Copy
      </a>
      <QueueButton query={{ suite: name }} />
    </>
  );
}

function SuiteView({ suite }: { suite: Suite }) {
  return (
    <>
      {suite.description && <p class="prose">{suite.description}</p>}
      <Panel title="Text" subtitle={suite.built_in && 'A built-in suite cannot be changed, but a copy of it can.'}>
        <SuiteText text={suite.text.trimEnd()} />
      </Panel>
      <ResolvedTests suite={suite.resolved} />
    </>
  );
}

export function SuitePage({ name }: { name: string }) {
  const resource = useResource<Suite>(named('/suites', name));
  const isOperator = useIsOperator();
  const query = useQuery();
  const isEditing = query('edit') !== '' && isOperator;
  const isGone = resource.error instanceof ApiError && resource.error.status === 404;
  const suite = isGone ? undefined : resource.data;
  const version = Number(query('version'));
  const isEarlier = version > 0 && version !== suite?.version && (isGone || suite !== undefined);
  return (
    <Page
      title={name}
      parent={PARENT}
      subtitle={suite && joinParts(suite.title, suite.built_in ? 'built in' : `version ${suite.version}`)}
      actions={suite && isOperator && !isEditing && !isEarlier && <SuiteActions suite={suite} />}
    >
      {isEarlier ? (
        <EarlierVersion name={name} version={version} present={suite} />
      ) : (
        <Loaded resource={resource}>
          {(loaded) => (isEditing ? <SuiteEditor name={name} original={loaded} /> : <SuiteView suite={loaded} />)}
        </Loaded>
      )}
      {!isEditing && <Versions name={name} present={suite?.version} />}
    </Page>
  );
}

export function NewSuitePage() {
  const from = useQuery()('from');
  const source = useResource<Suite>(from ? named('/suites', from) : null, { follow: 'nothing' });
  return (
    <Page title={from ? `Copy of ${from}` : 'New suite'} parent={PARENT}>
      {from ? (
        <Loaded resource={source}>{(suite) => <SuiteEditor suggestedName={`${from}-copy`} original={suite} />}</Loaded>
      ) : (
        <SuiteEditor original={{ version: null, text: FIRST_TEXT }} />
      )}
    </Page>
  );
}
