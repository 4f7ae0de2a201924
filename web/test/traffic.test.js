// What the pages send: the same as the benchmark's people, and nothing while nothing changes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { useSite } from './harness.js';
import { startRelay } from './relay.js';
import { repository } from './server.js';
import { option, press, wordsIn } from './tables.js';

const site = useSite();
const en = await wordsIn('en');

/** Adds a context's API requests and socket frames to a list, without their IDs and values. */
function record(context, sent) {
  const note = (what) => sent.push(what.replace(/\b[a-z2-7]{16}\b|=\w+/g, '*'));
  const pathOf = (url) => url.replace(/^\w+:\/\/[^/]+/, '');
  context.on('request', (request) => {
    if (pathOf(request.url()).startsWith('/v1/')) note(`${request.method()} ${pathOf(request.url())}`);
  });
  context.on('page', (page) =>
    page.on('websocket', (socket) => {
      note(`SOCKET ${pathOf(socket.url())}`);
      socket.on('framesent', ({ payload }) => note(`${JSON.parse(payload).type} ${JSON.parse(payload).topic}`));
    }),
  );
}

async function host(plan) {
  const player = await site.server.signUp('Organiser');
  const { id } = await site.server.api('POST', '/v1/tournaments', { player, body: { name: 'Open', ...plan } });
  const send = (body) => site.server.api('POST', `/v1/tournaments/${id}/commands`, { player, body });
  return { id, player, send };
}

test('an entrant’s pages send what the benchmark’s entrants send', async () => {
  const stages = [{ format: 'swiss', rounds: 1 }];
  const event = await host({ table_size: 3, options: { max_rounds: 1 }, stages });
  const sent = [];
  const page = await site.open(`/t/${event.id}`, { prepare: (context) => record(context, sent) });
  await press(page, en['tour.enter.join']);
  await page.getByLabel(en['name.label']).fill('Sara');
  await page.keyboard.press('Enter');
  await page.locator('.tour-own').getByText(en['tour.own.active']).waitFor();
  await event.send({ type: 'add_bots', count: 2 });
  await event.send({ type: 'start' });
  await option(page, 'build').click();
  await option(page, 'no').click();
  await page.locator('.bulletin strong').waitFor();
  await page.locator('.result').waitFor();
  assert.ok(!sent.includes('GET /v1/games/*/history'), 'a phone asks for the history only when it is opened');
  await Promise.all([page.waitForResponse(/\/history/), press(page, en['history.title'])]);
  await press(page, en['game.menu']);
  await page.getByRole('dialog').getByRole('link', { name: en['game.tournament'] }).click();
  await page.locator('.ranks').waitFor();

  // A page asks for itself when its connection is slow, as it may be in a test, and the first to change the standings does.
  const occasional =
    /^GET \/v1\/(games\/\*(\/chat.*|\?min_version\*)?$|me\/tables|tournaments\/\*\/standings.*min_version)/;
  const shapes = [...new Set(sent)].filter((shape) => !occasional.test(shape)).sort();
  assert.deepEqual(shapes, JSON.parse(readFileSync(join(repository, 'test/bench/traffic.json'), 'utf8')));
});

for (const sockets of [true, false]) {
  test(`idle pages send nothing for 30 s, and then show an announcement (${sockets ? 'socket' : 'stream'})`, async (t) => {
    const relay = await startRelay(site.server);
    t.after(relay.stop);
    const event = await host({});
    const entrant = await site.server.signUp('Sara');
    await site.server.api('POST', `/v1/tournaments/${event.id}/commands`, { player: entrant, body: { type: 'join' } });
    const sent = [];
    const prepare = (context) => (record(context, sent), context.clock.install());
    const options = { prepare, origin: sockets ? undefined : relay.url, allow: [/WebSocket connection/] };
    const pages = [
      await site.open(`/t/${event.id}`, { player: entrant, ...options }),
      await site.open(`/t/${event.id}/console?tab=standings`, { player: event.player, ...options }),
    ];
    const announce = async (text) => {
      await event.send({ type: 'announce', text });
      const began = performance.now();
      await Promise.all(pages.map((page) => page.getByText(text).waitFor()));
      return performance.now() - began;
    };
    await announce('Welcome');
    await announce('We start at eight');

    // The lists that an announcement reloads are asked for before it shows.
    sent.length = 0;
    for (let second = 0; second < 30; second++) await Promise.all(pages.map((page) => page.clock.runFor(1000)));
    assert.deepEqual(sent, []);
    t.diagnostic(`the announcement showed after ${Math.round(await announce('Take your seats'))} ms`);
  });
}
