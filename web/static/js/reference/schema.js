// Draws the shapes and the texts of an OpenAPI document.
import { h } from '../lib/dom.js';

/**
 * Paragraphs, with what stands between backticks as code.
 * @param {string} [text]
 */
export function prose(text = '') {
  return text
    .split('\n')
    .filter(Boolean)
    .map((paragraph) => h('p', null, withCode(paragraph)));
}

/** @param {string} text */
export const withCode = (text) => text.split('`').map((part, index) => (index % 2 ? h('code', null, part) : part));

/**
 * A disclosure that is filled when it is first opened, as shapes may refer to themselves.
 * @param {import('../lib/dom.js').Child} summary
 * @param {() => Node} build
 * @param {import('../lib/dom.js').Props} [props]
 */
export function disclosure(summary, build, props) {
  const details = h('details', props, h('summary', null, summary));
  details.addEventListener('toggle', () => details.append(build()), { once: true });
  return details;
}

/** @param {unknown} example */
export function exampleView(example) {
  const text = typeof example === 'string' ? example : JSON.stringify(example, null, 2);
  return example !== undefined && h('pre', null, text);
}

/**
 * The fields of an object or of a list's objects, or false if the shape has none.
 * @param {OpenAPI.Document} api
 * @param {OpenAPI.Schema} [schema]
 * @returns {HTMLElement | false}
 */
export function shapeView(api, schema) {
  const { properties, required } = innermost(api, schema);
  if (!schema || !properties) return false;
  return disclosure(`Fields of ${typeName(schema)}`, () =>
    h(
      'ul',
      { class: 'plain reference-fields' },
      Object.entries(properties).map(([name, property]) =>
        h('li', null, fieldLine(name, property, required?.includes(name)), shapeView(api, property)),
      ),
    ),
  );
}

/**
 * @param {string} name
 * @param {OpenAPI.Schema} schema
 * @param {boolean} [required]
 */
export function fieldLine(name, schema, required) {
  const facts = [typeName(schema), !required && 'optional', schema.enum?.join(' | ')].filter(Boolean);
  return h(
    'p',
    null,
    h('code', null, name),
    h('span', { class: 'muted small' }, ` ${facts.join(', ')} `),
    withCode(schema.description ?? ''),
  );
}

/**
 * @param {OpenAPI.Schema} schema
 * @returns {string}
 */
function typeName(schema) {
  if (schema.$ref) return nameIn(schema.$ref);
  if (schema.items) return `list of ${typeName(schema.items)}`;
  return [schema.type ?? 'any'].flat().join(' or ');
}

/**
 * @param {OpenAPI.Document} api
 * @param {OpenAPI.Schema} [schema]
 * @returns {OpenAPI.Schema}
 */
function innermost(api, schema = {}) {
  if (schema.$ref) return innermost(api, api.components.schemas[nameIn(schema.$ref)]);
  return schema.items ? innermost(api, schema.items) : schema;
}

/** @param {string} reference */
const nameIn = (reference) => reference.slice(reference.lastIndexOf('/') + 1);
