// Spectators' pages on a site that has a CDN, which is on another origin.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, test } from 'node:test';
import { framesAcross, framesBetween } from '../static/js/table/frames.js';
import { createCup } from './events.js';
import { screenshot, until, useSite } from './harness.js';
import { deal } from './tables.js';

/** It passes requests on, or while `kept` is set answers with that. */
const cdn = { down: false, kept: undefined, tokens: 0 };
const relay = createServer(async (request, response) => {
  if (request.headers.authorization) cdn.tokens++;
  if (cdn.down) return response.writeHead(502).end();
  const reply = await fetch(site.server.url + request.url);
  const body = await reply.text();
  response.writeHead(reply.status, { 'Access-Control-Allow-Origin': reply.headers.get('Access-Control-Allow-Origin') });
  response.end(cdn.kept ?? body);
});
await once(relay.listen(0, '127.0.0.1'), 'listening');
const site = useSite(['--cdn-url', `http://127.0.0.1:${relay.address().port}`]);
after(() => relay.close());

const PEOPLE = ['Sara', 'Omid', 'Lena'];

/** Opens a page, and keeps a list of its sockets in `page.sockets`. */
async function open(path, options) {
  const sockets = [];
  const prepare = (context) => context.on('page', (page) => page.on('websocket', (socket) => sockets.push(socket)));
  return Object.assign(await site.open(path, { prepare, ...options }), { sockets });
}

/** Shortens a playback's beats, the polls and the wait before a CDN is tried again, but not a request's time-out. */
const hurry = (page) =>
  page.evaluate(() => {
    const { setTimeout: real } = window;
    window.setTimeout = (task, ms) => real(task, ms < 3000 || (ms >= 10_000 && ms < 20_000) ? Math.min(ms, 200) : ms);
  });

test('an overlay holds no socket, plays out a round whose vote it missed, and loses an erased name', async () => {
  const cup = await createCup(site.server, PEOPLE);
  await cup.send({ type: 'start' });
  const [table] = await cup.tables(1);
  const page = await open(`/embed/t/${cup.id}/overlay`, { player: cup.host, motion: true });
  await page.locator('.seat').first().waitFor();
  await hurry(page);

  cdn.kept = JSON.stringify(await site.server.api('GET', `/v1/tournaments/${cup.id}/channel`));
  await table.move(table.players, 'water');
  await table.move(table.players);
  assert.equal((await table.view()).step, 3);
  cdn.kept = undefined;
  await page.waitForFunction(() => !document.querySelector('.caption').hidden);

  await site.server.api('DELETE', '/v1/me', { player: cup.players[0] });
  await until(async () => !(await page.locator('main').textContent()).includes('Sara'));
  assert.deepEqual([page.sockets.length, cdn.tokens], [0, 0]);
});

test('a channel and an embed go to a socket while the CDN fails, and back', async () => {
  const cup = await createCup(site.server, PEOPLE);
  await cup.send({ type: 'start' });
  const [table] = await cup.tables(1);
  const allow = [/CORS|ERR_FAILED/];
  const pages = await Promise.all(
    [`/t/${cup.id}/channel`, `/embed/g/${table.id}`].map((path) => open(path, { allow })),
  );
  for (const page of pages) {
    await page.locator('.seat').first().waitFor();
    assert.equal(page.sockets.length, 0);
    await hurry(page);
  }
  await screenshot(pages[0], 'channel-from-cdn');
  const allLose = async (player) => {
    await site.server.api('DELETE', '/v1/me', { player });
    for (const page of pages)
      await until(async () => !(await page.locator('main').textContent()).includes(player.name));
  };

  cdn.down = true;
  await allLose(cup.players[0]);
  assert.ok(pages.every((page) => page.sockets.length === 1));

  cdn.down = false;
  await until(() => pages.every((page) => page.sockets[0].isClosed()));
  await allLose(cup.players[1]);
  assert.ok(pages.every((page) => page.sockets.length === 1));
});

test('a missed phase is played out as if it had been seen', async () => {
  const table = await deal(site.server, PEOPLE, { options: { life: 4, water: 9, food: 9 } });
  const views = [await table.view()];
  for (const action of ['build', '', 'water']) {
    await table.move(table.players, action);
    views.push(await table.view());
  }
  const told = (frames) =>
    frames.map(({ beat, view }) => [beat.kind, view.wood, view.seats.map(({ water, food }) => [water, food])]);
  for (const [from, missed, to] of [views.slice(0, 3), views.slice(1, 4)]) {
    assert.deepEqual(framesBetween(from, to), []);
    assert.deepEqual(
      told(framesAcross(from, to)),
      told([...framesBetween(from, missed), ...framesBetween(missed, to)]),
    );
  }
});
