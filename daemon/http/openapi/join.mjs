// Joins the pieces of the OpenAPI document: node join.mjs OUT.json PIECE.yaml...
import fs from 'node:fs';

import yaml from 'js-yaml';

// Merge keys (<<) work, and dates stay text.
const schema = yaml.CORE_SCHEMA.extend({ implicit: [yaml.types.merge] });

const isMap = (value) => value !== null && typeof value === 'object' && !Array.isArray(value);

function merge(into, piece, place) {
  for (const [key, value] of Object.entries(piece)) {
    if (!(key in into)) into[key] = value;
    else if (key === 'tags' && place.length === 1) into.tags.push(...value);
    else if (isMap(value) && place.length < 3) merge(into[key], value, [...place, key]);
    else throw new Error(`${[...place, key].join(': ')} is defined twice`);
  }
}

// In a piece, `optional: [...]` stands for `required` with all the other properties.
function spellOutRequired(key, value) {
  if (!isMap(value) || !Array.isArray(value.optional)) return value;
  const { optional, ...rest } = value;
  return { ...rest, required: Object.keys(value.properties).filter((name) => !optional.includes(name)) };
}

const [output, ...pieces] = process.argv.slice(2);
const document = {};
for (const filename of pieces) {
  merge(document, yaml.load(fs.readFileSync(filename, 'utf8'), { filename, schema }), [filename]);
}
fs.writeFileSync(output, JSON.stringify(document, spellOutRequired));
