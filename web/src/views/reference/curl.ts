// A route as a command line, with a stand-in for each thing that it requires.
import { API } from '../../api/client';
import { membersOf, resolve, type OpenApi, type Route, type Schema } from './openapi';

function exampleOf(document: OpenApi, unresolved: Schema, name: string): unknown {
  const schema = resolve(document, unresolved);
  const [type] = [schema.type].flat();
  if (schema.examples ?? schema.enum) return (schema.examples ?? schema.enum)?.[0];
  if (type === 'array') return [exampleOf(document, schema.items ?? {}, name)];
  if (type === 'integer' || type === 'number') return 1;
  if (type === 'boolean') return true;
  if (type !== 'object') return name.toUpperCase();
  const required = membersOf(document, schema).filter((member) => member.isRequired);
  return Object.fromEntries(required.map((member) => [member.name, exampleOf(document, member.schema, member.name)]));
}

function bodyWords(document: OpenApi, route: Route): string[] {
  const [type, content] = Object.entries(route.requestBody?.content ?? {})[0] ?? [];
  if (!type) return [];
  if (type !== 'application/json') return ['--data-binary @FILE'];
  return [`--json '${JSON.stringify(exampleOf(document, content?.schema ?? {}, 'value'))}'`];
}

export function curlLine(document: OpenApi, route: Route): string {
  const path = route.path.replace(/{(\w+)}/g, (_, name: string) => name.toUpperCase());
  const takesRuns = route.parameters?.some((parameter) => resolve(document, parameter).name === 'runs');
  return [
    'curl',
    ...(route.method === 'GET' ? [] : [`-X ${route.method}`]),
    ...(route['x-role'] === 'none' ? [] : ['-H "Authorization: Bearer $TOKEN"']),
    `'${location.origin}${API}${path}${takesRuns ? '?runs=1,2' : ''}'`,
    ...bodyWords(document, route),
  ].join(' ');
}
