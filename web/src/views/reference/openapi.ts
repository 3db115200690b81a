// As much of an OpenAPI 3.1 document as the reference shows.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  examples?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

export interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema?: Schema;
}

export interface Body {
  $ref?: string;
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  'x-role'?: string;
  summary?: string;
  description?: string;
  tags?: string[];
  parameters?: Parameter[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}

export interface OpenApi {
  info: { title: string; version: string; description?: string };
  paths: Record<string, Record<string, Operation> & { parameters?: Parameter[] }>;
}

export type Route = Operation & { method: string; path: string };

const METHODS = ['get', 'put', 'post', 'patch', 'delete'];

export function routesOf(document: OpenApi): Route[] {
  return Object.entries(document.paths).flatMap(([path, item]) =>
    METHODS.flatMap((method) => {
      const operation = item[method];
      const parameters = [...(item.parameters ?? []), ...(operation?.parameters ?? [])];
      return operation ? [{ ...operation, parameters, path, method: method.toUpperCase() }] : [];
    }),
  );
}

export function resolve<Part extends { $ref?: string }>(document: OpenApi, part: Part): Part {
  const { $ref: reference, ...own } = part;
  if (!reference) return part;
  const keys = reference.split('/').slice(1);
  const target = keys.reduce<unknown>(
    (parent, key) => (parent as Record<string, unknown> | undefined)?.[key],
    document,
  );
  return { ...resolve(document, (target ?? {}) as Part), ...own };
}

export function typeName(schema: Schema): string {
  const choices = schema.oneOf ?? schema.anyOf;
  if (schema.$ref) return schema.$ref.split('/').at(-1) ?? '';
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if (choices) return choices.map(typeName).join(' | ');
  if (schema.allOf) return schema.allOf.map(typeName).join(' & ');
  return schema.items ? `list of ${typeName(schema.items)}` : [schema.type ?? 'any'].flat().join(' | ');
}

export interface Member {
  name: string;
  schema: Schema;
  isRequired: boolean;
}

/** The members of an object, of the objects in a list, or of all the parts of a combined schema. */
export function membersOf(document: OpenApi, unresolved: Schema): Member[] {
  const { properties = {}, required = [], additionalProperties: others, ...schema } = resolve(document, unresolved);
  const parts = [schema.items ?? [], schema.allOf ?? [], schema.oneOf ?? [], schema.anyOf ?? []].flat();
  const own = Object.entries({ ...properties, ...(typeof others === 'object' && { '(any name)': others }) });
  return [
    ...parts.flatMap((part) => membersOf(document, part)),
    ...own.map(([name, member]) => ({ name, schema: member, isRequired: required.includes(name) })),
  ];
}
