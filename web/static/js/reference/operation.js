// Draws one operation of an OpenAPI document. Like the document, it is in English.
import { h } from '../lib/dom.js';
import { disclosure, exampleView, fieldLine, prose, shapeView, withCode } from './schema.js';

/**
 * @param {OpenAPI.Document} api
 * @returns {OpenAPI.Route[]}
 */
export function operationsOf(api) {
  return Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
  );
}

/**
 * @param {OpenAPI.Document} api
 * @param {OpenAPI.Route} route
 */
export function operationView(api, route) {
  const summary = [h('code', null, `${route.method} ${route.path}`), h('span', { class: 'muted' }, route.summary)];
  const props = { id: route.operationId, class: 'reference-route', open: location.hash === `#${route.operationId}` };
  return disclosure(summary, () => details(api, route), props);
}

/**
 * @param {OpenAPI.Document} api
 * @param {OpenAPI.Route} route
 */
function details(api, route) {
  const replies = Object.entries(route.responses).filter(([status]) => status !== 'default');
  const successes = replies.filter(([status]) => Number(status) < 400);
  const errors = replies.filter(([status]) => Number(status) >= 400);
  const tokenIsOptional = route.security.some((way) => Object.keys(way).length === 0);
  const parameters = (route.parameters ?? []).map(({ name, schema, description, required, in: place }) =>
    fieldLine(name, { ...schema, description: `In the ${place}. ${description ?? ''}` }, required),
  );
  return h(
    'div',
    { class: 'stack tight' },
    prose(route.description),
    h('p', null, h('span', { class: 'badge' }, tokenIsOptional ? 'Token optional' : 'Token needed')),
    part('Parameters', parameters),
    part('Body', bodyView(api, route.requestBody?.content, { example: false })),
    part('Example', route['x-codeSamples']?.map((sample) => commandView(sample.source)) ?? []),
    ...successes.map(([status, reply]) =>
      part(`Reply: ${status} ${reply.description}`, reply.content ? bodyView(api, reply.content) : ['No body.']),
    ),
    part('Messages', route['x-messages']?.map((message) => messageView(api, message)) ?? []),
    part(
      'Errors',
      errors.flatMap(([status, reply]) =>
        reply.description.split('\n').map((cause) => h('p', null, `${status} `, withCode(cause))),
      ),
    ),
  );
}

/** A shell's command, for this site. @param {string} source */
export const commandView = (source) => h('pre', { class: 'command' }, source.replaceAll('$SITE', location.origin));

/**
 * @param {string} title
 * @param {import('../lib/dom.js').Leaf[]} content
 */
const part = (title, content) => content.length > 0 && [h('h3', null, title), ...content];

/**
 * @param {OpenAPI.Document} api
 * @param {OpenAPI.Content} [content]
 */
function bodyView(api, content = {}, { example = true } = {}) {
  return Object.entries(content).flatMap(([type, media]) => [
    h('p', { class: 'muted small' }, type),
    shapeView(api, media.schema),
    example && exampleView(media.example),
  ]);
}

/**
 * @param {OpenAPI.Document} api
 * @param {OpenAPI.Message} message
 */
function messageView(api, message) {
  return h(
    'div',
    null,
    h('p', null, h('code', null, message.name), ` from the ${message.from}: `, withCode(message.description)),
    shapeView(api, message.schema),
    exampleView(message.example),
  );
}
