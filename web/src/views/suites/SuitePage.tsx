import { ask, named } from '../../api/client';
import { useResource } from '../../api/resource';
import { useIsOperator } from '../../api/session';
import type { Suite } from '../../api/types';
import { joinParts } from '../../lib/format';
import { navigate, useQuery, withQuery } from '../../lib/router';
import { DialogButton } from '../../ui/forms';
import { Page, Panel } from '../../ui/layout';
import { Loaded } from '../../ui/states';
import { QueueButton } from '../queue/actions';
import { ResolvedTests } from './ResolvedTests';
import { SuiteEditor } from './SuiteEditor';
import { SuiteText } from './SuiteText';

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
          <DialogButton label="Delete…" title={`Delete ${name}?`} verb="Delete" danger submit={remove}>
            <p>Runs that were made with it keep their own copy.</p>
          </DialogButton>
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
  const isEditing = useQuery()('edit') !== '' && isOperator;
  const suite = resource.data;
  return (
    <Page
      title={name}
      parent={PARENT}
      subtitle={suite && joinParts(suite.title, suite.built_in ? 'built in' : `version ${suite.version}`)}
      actions={suite && isOperator && !isEditing && <SuiteActions suite={suite} />}
    >
      <Loaded resource={resource}>
        {(loaded) => (isEditing ? <SuiteEditor name={name} original={loaded.text} /> : <SuiteView suite={loaded} />)}
      </Loaded>
    </Page>
  );
}

export function NewSuitePage() {
  const from = useQuery()('from');
  const source = useResource<Suite>(from ? named('/suites', from) : null, { follow: 'nothing' });
  return (
    <Page title={from ? `Copy of ${from}` : 'New suite'} parent={PARENT}>
      {from ? (
        <Loaded resource={source}>
          {({ text }) => <SuiteEditor suggestedName={`${from}-copy`} original={text} />}
        </Loaded>
      ) : (
        <SuiteEditor original={FIRST_TEXT} />
      )}
    </Page>
  );
}
