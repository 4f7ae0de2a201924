// A player's own games and figures.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { assertAccessible, screenshot, until, useSite } from './harness.js';
import { gather, press, tableAt, wordsIn } from './tables.js';

const site = useSite();
const [en, fa] = await Promise.all(['en', 'fa'].map(wordsIn));

async function inspect(page, name) {
  await assertAccessible(page);
  await screenshot(page, `figures-${name}`, { fullPage: true });
}

test('a host picks a move a day, and the games that wait for them come first', async () => {
  const slow = await gather(site.server, ['Sara', 'Omid'], { bots: ['easy'] });
  const [sara] = slow.players;
  const page = await site.open(slow.path, { player: sara });
  await press(page, en['lobby.change']);
  await page.getByLabel(en['settings.move_a_day']).check();
  await inspect(page, 'move-a-day');
  await press(page, en['settings.save']);
  await until(async () => (await slow.view()).settings.timers.vote === 86_400);
  await slow.send(sara, { type: 'start' });

  const create = async (body) => (await site.server.api('POST', '/v1/games', { player: sara, body })).id;
  const urgent = tableAt(site.server, await create({ bots: ['easy', 'easy'], timers: { choose: 600 } }));
  await urgent.send(sara, { type: 'start' });
  const lobby = await create({});
  await page.goto('/games');
  await page.getByText(/23:5\d:\d\d/).waitFor();
  const rows = page.locator('.listing');
  assert.deepEqual(await rows.evaluateAll((links) => links.map((link) => link.dataset.key)), [
    urgent.id,
    slow.id,
    lobby,
  ]);
  assert.match(await rows.nth(0).innerText(), /With 2 bots/);
  assert.match(await rows.nth(1).innerText(), /Your move.*Omid.* and 1 bot/s);
  await inspect(page, 'games');
  const persian = await site.open('/games', { player: sara, language: 'fa' });
  await persian.getByText(fa['games.your_move']).first().waitFor();
  await inspect(persian, 'games-fa');
});

test('a profile counts games and charts the rating, and shows no rank during a ban', async () => {
  const { api, signUp, program, data } = site.server;
  const players = await Promise.all(['Sara', 'Omid', 'Lena'].map(signUp));
  const plan = { name: 'Open', table_size: 3, stages: [{ format: 'swiss', rounds: 2 }] };
  const { id } = await api('POST', '/v1/tournaments', { player: players[0], body: plan });
  const send = (player, type) => api('POST', `/v1/tournaments/${id}/commands`, { player, body: { type } });
  for (const player of players) await send(player, 'join');
  await send(players[0], 'start');
  const path = `/p/${players[0].id}`;
  await until(async () => {
    const { games } = await api('GET', '/v1/me/games?live=true', { player: players[0] });
    if (games.length) await tableAt(site.server, games[0].id).move(players);
    return (await api('GET', `/v1/players/${players[0].id}`)).games === 2;
  }, 'two rated games');

  const page = await site.open(path);
  await page.getByRole('heading', { name: en['stats.by_character'] }).waitFor();
  assert.equal((await page.locator('.rating-chart polyline').getAttribute('points')).split(' ').length, 3);
  assert.match(await page.getByRole('row', { name: en['stats.with_people'] }).innerText(), /only\s+2\s/);
  await inspect(page, 'profile');

  execFileSync(program, ['ban', players[0].id, '--data', data]);
  await until(async () => (await api('GET', `/v1/players/${players[0].id}`)).rank === 0);
  const banned = await site.open(path, { language: 'fa', theme: 'dark' });
  await banned.getByText(fa['rating.unranked']).waitFor();
  await banned.getByRole('heading', { name: fa['common.unnamed'] }).waitFor();
  assert.equal(await banned.locator('dd').nth(1).innerText(), '–');
  await inspect(banned, 'profile-banned-fa');
});
