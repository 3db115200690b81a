// The daemon's own OpenAPI document, to read.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { API } from '../../api/client';
import { useResource } from '../../api/resource';
import { groupBy, matchesSearch } from '../../lib/collections';
import { humanise } from '../../lib/format';
import { changeQuery, useQuery } from '../../lib/router';
import { Badge } from '../../ui/badges';
import { Search } from '../../ui/controls';
import { Copyable } from '../../ui/Copyable';
import { Icon } from '../../ui/Icon';
import { Page, Panel } from '../../ui/layout';
import { Empty, Loaded, type Tone } from '../../ui/states';
import { curlLine } from './curl';
import { membersOf, resolve, routesOf, typeName, type Body, type OpenApi, type Route, type Schema } from './openapi';

const METHOD_TONES: Record<string, Tone> = {
  GET: 'info',
  POST: 'good',
  PUT: 'warning',
  PATCH: 'warning',
  DELETE: 'bad',
};

const ROLE_TITLES: Record<string, string> = {
  none: 'No token',
  viewer: 'Viewer',
  operator: 'Operator',
  agent: 'Agent',
};

/** Text with `code` in it. */
const Prose = ({ text }: { text?: string }) => (
  <>{text?.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>
);

/** Schemas may hold themselves, so members are drawn only as they are unfolded. */
function SchemaLine({
  document,
  schema,
  children,
}: {
  document: OpenApi;
  schema: Schema;
  children: ComponentChildren;
}) {
  const [isOpen, setOpen] = useState(false);
  const members = membersOf(document, schema);
  const line = (
    <>
      {children} <span class="type">{typeName(schema)}</span>{' '}
      <span class="muted">
        <Prose text={resolve(document, schema).description} />
      </span>
    </>
  );
  if (members.length === 0) return <div class="schema leaf">{line}</div>;
  return (
    <details class="schema" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{line}</summary>
      {isOpen &&
        members.map((member, index) => (
          <SchemaLine key={index} document={document} schema={member.schema}>
            <code>{member.isRequired ? member.name : `${member.name}?`}</code>
          </SchemaLine>
        ))}
    </details>
  );
}

function BodyView({ document, status, body }: { document: OpenApi; status?: string; body: Body }) {
  const { description, content = {} } = resolve(document, body);
  return (
    <div>
      {status && <strong>{status === 'default' ? 'Otherwise' : status}</strong>} <Prose text={description} />
      {Object.entries(content).map(([type, { schema = {} }]) => (
        <SchemaLine key={type} document={document} schema={schema}>
          <code>{type}</code>
        </SchemaLine>
      ))}
    </div>
  );
}

function RouteDetail({ document, route }: { document: OpenApi; route: Route }) {
  const parameters = route.parameters?.map((parameter) => resolve(document, parameter)) ?? [];
  return (
    <div class="result-detail stack tight">
      {route.description && (
        <p class="prose">
          <Prose text={route.description} />
        </p>
      )}
      <Copyable label="Command" text={curlLine(document, route)} />
      {parameters.length > 0 && <h3 class="overline">Parameters</h3>}
      {parameters.map(({ name, required, description, schema, in: place }) => (
        <SchemaLine key={name} document={document} schema={{ ...schema, ...(description && { description }) }}>
          <code>{required ? name : `${name}?`}</code> <Badge>{place}</Badge>
        </SchemaLine>
      ))}
      {route.requestBody && <h3 class="overline">Request body</h3>}
      {route.requestBody && <BodyView document={document} body={route.requestBody} />}
      <h3 class="overline">Answers</h3>
      {Object.entries(route.responses ?? {}).map(([status, body]) => (
        <BodyView key={status} document={document} status={status} body={body} />
      ))}
    </div>
  );
}

function RouteItem({ document, route }: { document: OpenApi; route: Route }) {
  const name = `${route.method} ${route.path}`;
  const isOpen = useQuery()('route') === name;
  return (
    <li class={isOpen ? 'result open' : 'result'}>
      <button class="result-line route" aria-expanded={isOpen} onClick={() => changeQuery({ route: !isOpen && name })}>
        <Icon name="down" />
        <Badge tone={METHOD_TONES[route.method]}>{route.method}</Badge>
        <code>{route.path}</code>
        <span class="muted">{route.summary}</span>
        <Badge title="The role that it needs">{ROLE_TITLES[route['x-role'] ?? '']}</Badge>
      </button>
      {isOpen && <RouteDetail document={document} route={route} />}
    </li>
  );
}

function Authentication() {
  return (
    <Panel title="Authentication">
      <div class="stack tight">
        <p class="prose">
          Send a token as <code>Authorization: Bearer TOKEN</code>. An operator makes one under Tokens; the first ones
          are <code>operator.token</code> and <code>viewer.token</code> in the daemon's data folder. Each route below
          names the role that it needs, and an operator may also do what a viewer may. With the token in{' '}
          <code>$TOKEN</code>:
        </p>
        <Copyable
          label="First command"
          text={`curl -H "Authorization: Bearer $TOKEN" '${location.origin}${API}/drives'`}
        />
      </div>
    </Panel>
  );
}

function Reference({ document }: { document: OpenApi }) {
  const search = useQuery()('search');
  const routes = routesOf(document).filter((route) => matchesSearch(search, [route.method, route.path, route.summary]));
  const groups = groupBy(routes, (route) => route.tags?.[0] ?? route.path.split('/')[1] ?? '');
  return (
    <>
      <p class="prose">
        <Prose text={document.info.description} />
      </p>
      <Authentication />
      <div class="row">
        <Search label="Search routes" />
      </div>
      {[...groups].map(([tag, members]) => (
        <Panel key={tag} title={humanise(tag)} flush>
          <ul>
            {members.map((route) => (
              <RouteItem key={route.method + route.path} document={document} route={route} />
            ))}
          </ul>
        </Panel>
      ))}
      {routes.length === 0 && <Empty icon="search" title="No route matches" />}
    </>
  );
}

export function ReferencePage() {
  const document = useResource<OpenApi>('/openapi.json', { follow: 'nothing' });
  const download = (
    <a class="button" href={`${API}/openapi.json`} download>
      <Icon name="download" /> openapi.json
    </a>
  );
  return (
    <Page
      title="API"
      subtitle={`Everything that this dashboard does, a script can do at ${location.origin}${API}.`}
      actions={download}
    >
      <Loaded resource={document}>{(loaded) => <Reference document={loaded} />}</Loaded>
    </Page>
  );
}
