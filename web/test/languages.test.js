import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import english from '../static/js/lang/en.js';
import { repository } from './server.js';

const scripts = join(repository, 'web/static/js');
const source = readdirSync(scripts, { recursive: true })
  .filter((file) => file.endsWith('.js') && !file.startsWith('lang'))
  .map((file) => readFileSync(join(scripts, file), 'utf8'))
  .join('\n');
const keys = Object.keys(english);
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** The values that a message shows. A language may spell a count out, or need none. */
function placeholders(message) {
  const names = captures(JSON.stringify(message), /\{(\w+)\}/g);
  return [...new Set(names)].filter((name) => name !== 'count').sort();
}

for (const file of readdirSync(join(scripts, 'lang')).filter((name) => name.endsWith('.js'))) {
  test(`${file} has every key, with the same placeholders`, async () => {
    const { default: messages, direction } = await import(pathToFileURL(join(scripts, 'lang', file)));
    assert.match(direction, /^(ltr|rtl)$/);
    assert.deepEqual(
      keys.filter((key) => !messages[key]),
      [],
      'missing keys',
    );
    assert.deepEqual(
      Object.keys(messages).filter((key) => !english[key]),
      [],
      'keys that en.js lacks',
    );
    for (const key of keys) assert.deepEqual(placeholders(messages[key]), placeholders(english[key]), key);
    // A name may end in a number, as every bot's does.
    assert.doesNotMatch(JSON.stringify(messages), /\{names?\} \{(amount|count|life|points)\}/);
  });
}

test('every key that the code uses exists', () => {
  const whole = captures(source, /\b(?:t|rich)\(\s*'([^']+)'/g);
  const prefixes = captures(source, /\b(?:t|rich)\(\s*`([^`$]+)\$/g);
  assert.ok(whole.length > 0 && prefixes.length > 0);
  assert.deepEqual(
    whole.filter((key) => !english[key]),
    [],
  );
  assert.deepEqual(
    prefixes.filter((prefix) => !keys.some((key) => key.startsWith(prefix))),
    [],
  );
});

test('every reason for a refusal has a message, which uses only values that the server sends', () => {
  const folder = join(repository, 'internal');
  const server = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.go') && !file.endsWith('_test.go'))
    .map((file) => readFileSync(join(folder, file), 'utf8'))
    .join('\n');
  const causes = [...server.matchAll(/Because\("(\w+)"(.*)/g)];
  assert.ok(causes.length > 30);
  for (const [, reason, rest] of causes) {
    const message = english[`error.reason.${reason}`];
    assert.ok(message, reason);
    for (const name of captures(message, /\{(\w+)\}/g))
      assert.ok(rest.includes(`"${name}"`), `${reason} lacks ${name}`);
  }
});

test('every word of the protocol has a message', () => {
  const folder = join(repository, 'internal/protocol');
  const protocol = readdirSync(folder)
    .filter((file) => file.endsWith('.go'))
    .map((file) => readFileSync(join(folder, file), 'utf8'))
    .join('\n');
  const prefixes = {
    Code: 'error',
    Phase: 'phase',
    Card: 'card',
    Action: 'action',
    Character: 'ability',
    Status: 'status',
    Ending: 'result',
    Strength: 'bot',
    Phrase: 'phrase',
  };
  for (const [type, prefix] of Object.entries(prefixes)) {
    const words = captures(protocol, new RegExp(`^\\t\\w+ +${type} = "(\\w+)"`, 'gm'));
    assert.ok(words.length > 0, type);
    assert.deepEqual(
      words.filter((word) => !english[`${prefix}.${word}`]),
      [],
      type,
    );
  }
});
