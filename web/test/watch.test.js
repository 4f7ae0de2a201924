// The pages of spectators and casters: the channel, the desk, the overlay, embeds and replays.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { createCup, scriptedFeed } from './events.js';
import { assertAccessible, DESKTOP, until, useSite } from './harness.js';

const site = useSite();
const get = (path, player) => site.server.api('GET', path, { player });
const post = (path, player, body) => site.server.api('POST', path, { player, body });
const timers = { choose: 3600, vote: 3600, board: 3600 };

/** Makes the simplest move for a player, if they have one. */
async function move(game, player) {
  const { phase, step, you } = await get(`/v1/games/${game}`, player);
  if (!you?.legal || you.move) return;
  const body = { choose: { actions: ['water'] }, board: { leave: you.legal.targets?.slice(0, you.legal.leave) } }[
    phase
  ];
  await post(`/v1/games/${game}/commands`, player, { type: phase, step, ...body });
}

async function startGame() {
  const players = await Promise.all(['Sara', 'Omid', 'Lena'].map(site.server.signUp));
  const { id } = await post('/v1/games', players[0], { preset: 'rulebook', timers });
  const send = (player, type) => post(`/v1/games/${id}/commands`, player, { type });
  for (const player of players.slice(1)) await send(player, 'join');
  await send(players[0], 'start');
  return { id, players };
}

async function finish({ id, players }) {
  return until(async () => {
    for (const player of players) await move(id, player);
    const view = await get(`/v1/games/${id}`);
    return view.phase === 'over' && view;
  });
}

const recordRequests = (requests) => (context) => context.on('request', (request) => requests.push(request));

test('a channel that is opened before the start follows the table that the desk pins', async () => {
  const cup = await createCup(site.server, ['Sara', 'Omid', 'Lena', 'Kwame', 'Ines', 'Yuki']);
  const channel = await site.open(`/t/${cup.id}/channel`);
  await channel.getByRole('heading', { name: 'Starting soon' }).waitFor();
  await channel.getByRole('heading', { name: 'Winter <b>Open</b>' }).waitFor();
  await assertAccessible(channel);

  await cup.send({ type: 'start' });
  await channel.locator('.seat').first().waitFor();
  const other = (await channel.locator('.watch-facts').textContent()).includes('table 1') ? 2 : 1;
  const desk = await site.open(`/t/${cup.id}/desk`, { player: cup.host, viewport: DESKTOP, theme: 'dark' });
  const pinning = desk.waitForRequest(/pin\?feed=live$/);
  await desk.getByRole('button', { name: `Pin table ${other}` }).click();
  await pinning;
  await channel.getByText(`Round 1, table ${other}`).waitFor();
  const { seats } = (await get(`/v1/tournaments/${cup.id}/tables`)).tables[other - 1];
  assert.deepEqual(
    (await channel.locator('.seat .who').allTextContents()).sort(),
    seats.map(({ name }) => name).sort(),
  );
  await Promise.all([assertAccessible(desk), assertAccessible(channel)]);

  await desk.getByRole('button', { name: 'Follow the leaders' }).click();
  await channel.getByText(`Round 1, table ${3 - other}`).waitFor();
});

test('a caster’s link opens a transparent overlay that is behind, and revoking it ends it', async () => {
  const cup = await createCup(site.server, ['Sara', 'Omid', 'Lena']);
  await cup.send({ type: 'start' });
  const desk = await site.open(`/t/${cup.id}/desk`, { player: cup.host });
  await desk.getByRole('button', { name: 'Make a link' }).click();
  await desk.getByRole('dialog').getByRole('button', { name: 'Show: Overlay' }).click();
  const address = await desk.getByRole('dialog').getByRole('textbox', { name: 'Overlay for OBS' }).inputValue();
  await assertAccessible(desk);
  await desk.keyboard.press('Escape');

  const requests = [];
  const viewport = { width: 1920, height: 1080 };
  const frames = [];
  const overlay = await site.open('about:blank', { viewport, theme: 'dark', prepare: recordRequests(requests) });
  overlay.on('websocket', (socket) => socket.on('framesent', ({ payload }) => frames.push(JSON.parse(payload))));
  await overlay.goto(address);
  await overlay.getByText('1:00 behind').waitFor();
  await overlay.getByRole('heading', { name: 'Starting soon' }).waitFor();
  const grounds = await overlay.evaluate(() =>
    document.elementsFromPoint(960, 480).map((element) => getComputedStyle(element).backgroundColor),
  );
  assert.deepEqual([...new Set(grounds)], ['rgba(0, 0, 0, 0)']);
  assert.deepEqual(await overlay.locator('.overlay').boundingBox(), { x: 0, y: 0, ...viewport });
  await assertAccessible(overlay);

  const calls = requests.filter((request) => /\/v1\/(?!time)/.test(request.url()));
  const secret = new URL(address).hash.slice(1);
  assert.deepEqual(
    [calls, frames],
    [[], [{ type: 'subscribe', topic: `feed/${cup.id}/${secret}`, moved: true }]],
    'a delayed page asks for nothing live, and keeps the secret out of URLs',
  );

  await desk.getByRole('button', { name: 'Revoke link 1' }).click();
  await desk.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await overlay.locator('.overlay').waitFor({ state: 'detached' });
  assert.match(await overlay.title(), /revoked/);
  const revoked = await overlay.screenshot({ omitBackground: true });
  await overlay.evaluate(() => document.body.replaceChildren());
  assert.ok(revoked.equals(await overlay.screenshot({ omitBackground: true })), 'nothing is left on air');
});

test('a delayed page shows a phase’s moves before their outcome, and the standings last', async () => {
  // Nothing can shorten a real feed's delay, so this one is put together from a game that is over.
  const game = await startGame();
  await finish(game);
  const [closed, last] = (await get(`/v1/games/${game.id}/replay?seat=all`)).moments.slice(-2);
  const { step, round, phase } = closed.view;
  const sara = { rank: 1, entrant: 1, name: 'Sara', status: 'active', points: 0 };
  const running = { name: 'Cup', status: 'running', delay: 60, round: 1, standings: [sara] };
  const events = [
    ['view', closed.view],
    ['tournament', running],
    ['moves', { game: game.id, step, round, phase, moves: closed.moves }],
    ['view', last.view],
    ['tournament', { ...running, status: 'over', champion: sara }],
  ];
  const feed = scriptedFeed(events.slice(0, 2));
  const page = await site.open(`/t/cup/channel${feed.fragment}`, { language: 'fa', prepare: feed.prepare });
  await feed.freeze(page);
  feed.more(events.slice(2));
  await page.locator('.watch-moves li').first().waitFor();
  assert.equal(await page.locator('.seat .secret:not(:empty)').count(), closed.moves.length);
  assert.equal(await page.locator('.watch-champion').count(), 0);
  await page.clock.runFor(5000);
  await page.clock.resume();
  await page.locator('.watch-champion').getByText('Sara').waitFor();
  await page.getByRole('heading', { name: 'پایان بازی' }).waitFor();
  await assertAccessible(page);
});

test('the snippet shows a live table in another site', async (t) => {
  const { id, players } = await startGame();
  const table = await site.open(`/g/${id}`);
  await table.getByRole('button', { name: 'Table menu' }).click();
  await table.getByRole('button', { name: 'Embed in a site' }).click();
  const snippet = await table.getByRole('textbox', { name: 'Code to embed' }).inputValue();
  const blog = createServer((_, reply) =>
    reply.setHeader('Content-Type', 'text/html').end(`<link rel="icon" href="data:,">${snippet}`),
  );
  await once(blog.listen(0, '127.0.0.1'), 'listening');
  t.after(() => blog.close().closeAllConnections());

  await table.goto(`http://127.0.0.1:${blog.address().port}/`);
  const frame = table.frameLocator('iframe');
  await frame.getByText('Lena').waitFor();
  await move(id, players[0]);
  await frame.getByRole('img', { name: 'Has moved' }).waitFor();
});

test('an embedded page never uses the viewer’s token', async () => {
  const cup = await createCup(site.server, ['Sara', 'Omid', 'Lena']);
  await cup.send({ type: 'start' });
  const [player] = cup.players;
  const { game } = await until(async () => (await get('/v1/me/tables', player)).tables[0]);
  for (const [path, language] of [
    [`/embed/g/${game}`, 'en'],
    [`/embed/t/${cup.id}`, 'fa'],
  ]) {
    const requests = [];
    const page = await site.open(path, { player, language, prepare: recordRequests(requests) });
    await page.locator('.seat').first().waitFor();
    await assertAccessible(page);
    assert.equal(await page.locator('.seat.mine').count(), 0);
    assert.deepEqual(
      requests.filter((request) => request.headers().authorization),
      [],
    );
  }
});

test('a replay steps by keyboard, changes its point of view, and links to each moment', async () => {
  const game = await startGame();
  const page = await site.open(`/g/${game.id}/replay`, { viewport: DESKTOP });
  await page.getByText('The replay opens when the game is over.').waitFor();
  const last = await finish(game);
  await page.reload();
  const moves = page.locator('.watch-moves li');
  await page.getByRole('heading', { name: 'Face-down character' }).waitFor();
  assert.equal(await moves.count(), 3);
  await assertAccessible(page);

  await page.keyboard.press('End');
  await page.getByRole('heading', { name: 'Game over' }).waitFor();
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowRight');
  await page.getByRole('heading', { name: 'Vote' }).waitFor();
  await page.getByLabel('Point of view').selectOption({ label: 'Omid' });
  await page.locator('.seat.mine').getByText('Omid').waitFor();
  assert.deepEqual(await moves.allTextContents(), ['OmidNo']);

  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download the record').click()]);
  assert.ok(readFileSync(await download.path(), 'utf8').includes(last.hash));
  await page.getByText(`--hash ${last.hash} ${download.suggestedFilename()}`).waitFor();

  const link = await page.getByRole('textbox', { name: 'Link to this moment' }).inputValue();
  await page.waitForURL(link);
  const phone = await site.open(link, { language: 'fa', theme: 'dark' });
  await phone.getByRole('heading', { name: 'رای‌گیری' }).waitFor();
  await phone.locator('.seat.mine').getByText('Omid').waitFor();
  await assertAccessible(phone);
  await phone.keyboard.press('ArrowRight');
  await phone.waitForURL(/step=1/);
  await phone.getByRole('button', { name: 'پخش' }).click();
  await phone.waitForURL(/step=3/);
});
