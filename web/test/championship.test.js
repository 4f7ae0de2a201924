import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createCup, playOut } from './events.js';
import { assertAccessible, DESKTOP, screenshot, until, useSite } from './harness.js';
import { press, tableAt, wordsIn } from './tables.js';

const site = useSite();
const [en, fa] = await Promise.all(['en', 'fa'].map(wordsIn));
const OUTAGE = [/net::ERR_/, /WebSocket/, /status of 503/];
const ONE_SHORT_GAME = {
  table_size: 4,
  caster_delay: 0,
  stages: [{ format: 'swiss', rounds: 1 }],
  options: { max_rounds: 1 },
};

const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).click();
const dialogOf = (page) => page.getByRole('dialog').last();

async function inspect(page, name) {
  await assertAccessible(page);
  await screenshot(page, `championship-${name}`, { fullPage: true });
}

/** Plays a qualifier's one game, and gives its players, best first. */
async function play(cup) {
  await cup.send({ type: 'start' });
  await playOut((await cup.tables(1))[0]);
  const path = `/v1/tournaments/${cup.id}`;
  const { version } = await until(async () => {
    const now = await site.server.api('GET', path);
    return now.status === 'over' && now;
  });
  const { standings } = await site.server.api('GET', `${path}/standings?min_version=${version}`);
  return standings.map(({ player }) => cup.players.find(({ id }) => id === player));
}

test('two qualifiers fill a final, through a kill -9 and a disqualification', async () => {
  const { server } = site;
  const owner = await server.signUp('Host');
  const asia = await createCup(server, ['Aiko', 'Bao', 'Chand', 'Darya'], { ...ONE_SHORT_GAME, name: 'Asia' }, owner);
  const europe = await createCup(server, ['Eva', 'Finn', 'Gil', 'Hana'], { ...ONE_SHORT_GAME, name: 'Europe' }, owner);

  const host = await site.open('/tournaments/new', { player: owner, allow: OUTAGE });
  await host.getByLabel(en['tour.edit.name'], { exact: true }).fill('Grand final');
  await press(host, 'Add a qualifier');
  await press(host, 'Add a qualifier');
  await host.getByRole('button', { name: 'Final only' }).click();
  await inspect(host, 'editor');
  await press(host, 'Create the tournament');
  await host.locator('.tour-code').waitFor();
  await dialogOf(host).getByRole('button').last().click();
  const final = /\/t\/(\w+)/.exec(host.url())[1];

  const board = await site.open(`/t/${asia.id}`, { allow: OUTAGE });
  await follow(board, 'The best 2 go on to a final');
  await board.getByText('Places taken: 0 of 4').waitFor();
  const holders = (name) => board.locator('.tour-card', { hasText: name }).locator('ol bdi').allInnerTexts();
  const placesGoTo = (name, players) =>
    until(async () => String(await holders(name)) === String(players.map((player) => player.name)), `${name}'s places`);
  const east = await play(asia);
  await placesGoTo('Asia', east.slice(0, 2));

  // The server dies as the second qualifier's last move is answered.
  await europe.send({ type: 'start' });
  await playOut((await europe.tables(1))[0]);
  await server.kill();
  await server.start();
  await board.getByText('Places taken: 4 of 4').waitFor();
  const { standings } = await server.api('GET', `/v1/tournaments/${europe.id}/standings`);
  const west = standings.map(({ player }) => europe.players.find(({ id }) => id === player));
  await placesGoTo('Europe', west.slice(0, 2));

  const cheat = await site.open('/tournaments', { player: east[0] });
  await cheat.locator('.tour-card', { hasText: 'You are invited' }).getByRole('link', { name: 'Grand final' }).click();
  await cheat.getByRole('heading', { name: 'You have qualified' }).waitFor();
  await inspect(cheat, 'invitation');
  await press(cheat, 'Accept my place');
  await cheat.getByRole('heading', { name: 'Your place' }).waitFor();

  await host.goto(`/t/${asia.id}/console?tab=entrants`);
  await press(host.getByRole('row', { name: east[0].name }), 'Manage');
  await press(dialogOf(host), 'Disqualify');
  await dialogOf(host).getByRole('textbox').fill('Two accounts');
  await press(dialogOf(host), 'Disqualify');
  await cheat.getByText('Your place has passed to another player.').waitFor();
  await placesGoTo('Asia', east.slice(1, 3));
  await cheat.close();

  const busy = await site.open(`/t/${final}`, { player: west[1], language: 'fa' });
  await press(busy, fa['champ.decline']);
  await press(dialogOf(busy), fa['champ.decline']);
  await placesGoTo('Europe', [west[0], west[2]]);
  await follow(busy, fa['champ.open']);
  await busy.getByText(fa['champ.how']).waitFor();
  await inspect(busy, 'page-fa');
  await busy.close();

  const [reserve, ...others] = [east[2], east[1], west[0], west[2]];
  const join = (player) => server.api('POST', `/v1/tournaments/${final}/commands`, { player, body: { type: 'join' } });
  await assert.rejects(join(east[0]), /place_lost/);
  await assert.rejects(join(east[3]), /by_link_only/);
  await Promise.all(others.map(join));
  const finalist = await site.open('/tournaments', { player: reserve });
  await follow(finalist, 'Grand final');
  await press(finalist, 'Accept my place');
  await finalist.getByRole('heading', { name: 'Your place' }).waitFor();
  await inspect(board, 'page');

  await host.goto(`/t/${final}/console`);
  await press(host, 'Start now');
  await press(dialogOf(host), 'Start now');
  await finalist.waitForURL(/\/g\//);
  const { seats } = await tableAt(server, finalist.url().split('/').at(-1)).view();
  assert.deepEqual(seats.map(({ name }) => name).sort(), [reserve, ...others].map(({ name }) => name).sort());
});

test('a player rests at an arena’s table, and an organiser schedules the final', async () => {
  const stages = [{ format: 'arena' }, { format: 'final' }];
  const cup = await createCup(site.server, ['Ana', 'Bo', 'Cy'], { stages });
  await cup.send({ type: 'start' });
  const [table] = await cup.tables(1);
  const overview = () => site.server.api('GET', `/v1/tournaments/${cup.id}`, { player: cup.players[0] });

  const page = await site.open(table.path, { player: cup.players[0] });
  await press(page, 'Rest after this game');
  await page.getByRole('button', { name: 'End my rest' }).waitFor();
  assert.equal((await overview()).you.standing.status, 'resting');
  await inspect(page, 'rest');

  const host = await site.open(`/t/${cup.id}/console`, { player: cup.host, viewport: DESKTOP });
  const time = `${new Date().getFullYear() + 1}-03-06T18:00`;
  await press(host, 'Schedule stage 2');
  await host.getByLabel('Begins no earlier than').fill(time);
  await press(dialogOf(host), 'Schedule stage 2');
  await until(async () => Date.parse((await overview()).stages[1].starts_at) === Date.parse(time));
});

test('a key is made and revoked on the account page', async () => {
  const page = await site.open('/account', { player: await site.server.signUp('Sara') });
  await press(page, 'New key');
  await page.getByLabel('What it is for').fill('Club <b>bot</b>');
  await page.getByLabel('Create and run tournaments').check();
  await press(page, 'Make the key');
  const player = { token: await page.getByRole('textbox', { name: 'Your key' }).inputValue() };
  await site.server.api('POST', '/v1/tournaments', { player, body: { name: 'By a key' } });
  await assert.rejects(site.server.api('POST', '/v1/games', { player, body: {} }), /scope_needed/);
  await press(dialogOf(page), 'Close');
  await page.getByText('Club <b>bot</b>').waitFor();
  await inspect(page, 'keys');

  await press(page, 'Revoke');
  await press(dialogOf(page), 'Revoke');
  await page.getByText('Club <b>bot</b>').waitFor({ state: 'detached' });
  await assert.rejects(site.server.api('GET', '/v1/me', { player }), /401/);
});
