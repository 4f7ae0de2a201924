// What used to mislead or strand a player at a table.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, DESKTOP, screenshot, until, useSite } from './harness.js';
import { startRelay } from './relay.js';
import { atStep, deal, gather, moveIs, option, press, tableAt, wordsIn } from './tables.js';

const site = useSite();
const [en, fa] = await Promise.all(['en', 'fa'].map(wordsIn));
const NAMES = ['Sara', 'Omid', 'Lena'];
const TEN = [
  'Alexander',
  'Alexandra',
  'Alexandria',
  'Christopher',
  'Christophe',
  'Mohammad Reza',
  'Mohammad Ali',
  'محمدرضا کریمی',
  'محمدرضا رحیمی',
  'Maximilian',
];
const allow = [/Failed to load|WebSocket/];

async function behindRelay(t, table, player, options) {
  const relay = await startRelay(site.server);
  t.after(relay.stop);
  return { relay, page: await site.open(table.path, { player, origin: relay.url, allow, ...options }) };
}

test('a move that waited offline gives way to a newer one from another device', async (t) => {
  const table = await deal(site.server, NAMES);
  const [player] = table.players;
  const { relay, page } = await behindRelay(t, table, player);
  relay.dropCommands = true;
  await option(page, 'build').click();
  await moveIs(page, 'unsent');
  await table.send(player, { type: 'choose', step: 1, actions: ['water'] });
  relay.dropCommands = false;
  await page.getByText(en['error.reason.moved_elsewhere']).waitFor();
  assert.deepEqual(await table.moveOf(player), { actions: ['water'] });
  await page.locator('.option.water[aria-pressed=true]').waitFor();
  await option(page, 'build').click();
  await until(async () => (await table.moveOf(player)).actions[0] === 'build');
});

test('a chat line whose reply is lost, and which is sent again by hand, is one line', async () => {
  const table = await gather(site.server, NAMES);
  const prepare = (context) => context.routeWebSocket(/socket/, (socket) => socket.close());
  const page = await site.open(table.path, { player: table.players[0], allow, prepare });
  await page.route('**/commands', async (route) => {
    await route.fetch();
    // A long Retry-After ends the page's own retries, as a minute of lost replies would.
    await route.fulfill({ status: 503, headers: { 'Retry-After': '60' } });
  });
  await page.getByLabel(en['chat.message'], { exact: true }).fill('Anyone here?');
  await press(page, en['chat.send']);
  await page.getByText(en['error.unavailable']).waitFor();
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await press(page, en['chat.send']);
  await until(async () => !(await page.getByLabel(en['chat.message'], { exact: true }).inputValue()));
  const { messages } = await site.server.api('GET', `/v1/games/${table.id}/chat`, { player: table.players[0] });
  assert.equal(messages.length, 1);
});

test('in a lobby, a mute can be undone, a report states its limit, and an erased player’s lines leave', async () => {
  const table = await gather(site.server, NAMES);
  const [host, omid] = table.players;
  await table.send(omid, { type: 'say', text: 'Boo' });
  const page = await site.open(table.path, { player: host, allow: [/413/] });
  const line = page.getByRole('log').getByText('Boo');
  await page.getByRole('log').getByRole('button', { name: 'Omid' }).click();
  await page.getByLabel(en['people.mute']).check();
  await page.keyboard.press('Escape');
  await line.waitFor({ state: 'detached' });
  await page.locator('.castaways').getByRole('button', { name: 'Omid', exact: true }).click();
  await page.getByLabel(en['people.mute']).uncheck();
  await press(page, en['people.report']);
  await page.getByText('Up to 500 characters').waitFor();
  await page.getByLabel(en['people.reason']).fill('x'.repeat(501));
  await press(page, en['people.send_report']);
  await page.getByRole('alert').getByText('up to 500 characters').waitFor();
  await line.waitFor({ state: 'attached' });

  await site.server.api('DELETE', '/v1/me', { player: omid });
  await until(async () => !/Omid|Boo/.test(await page.locator('main').textContent()), 'the name and the line to go');
});

test('erasure after a seat was given back takes the earlier lines off every screen', async () => {
  const table = await deal(site.server, NAMES);
  const [host, lost] = table.players;
  await table.send(lost, { type: 'say', text: 'From before' });
  await table.send(lost, { type: 'leave' });
  const page = await site.open(table.path, { player: host, viewport: DESKTOP });
  await page.getByRole('log').getByText('From before').waitFor();
  const { api, signUp } = site.server;
  const { code } = await api('POST', `/v1/games/${table.id}/seat-links`, { player: host, body: { player: lost.id } });
  const found = await signUp('Omid');
  await api('POST', '/v1/seat-links/claim', { player: found, body: { code } });
  await api('DELETE', '/v1/me', { player: found });
  await until(async () => !/Omid|From before/.test(await page.locator('main').textContent()), 'the line to go');
  await table.send(host, { type: 'say', text: 'Still here' });
  await page.getByRole('log').getByText('Still here').waitFor();
});

test('refused settings show their cause in Persian, beside the field', async () => {
  const table = await gather(site.server, NAMES);
  const page = await site.open(table.path, { player: table.players[0], language: 'fa', allow });
  await press(page, fa['lobby.change']);
  await page.getByText(fa['settings.more']).click();
  await page.locator('[name=boat_wood]').fill('۹۹');
  await page.getByText(fa['settings.more']).click();
  await press(page, fa['settings.save']);
  const alert = page.getByRole('dialog').getByRole('alert');
  await page.locator('[name=boat_wood][aria-invalid]:focus').waitFor();
  assert.equal(await alert.textContent(), `«${fa['option.boat_wood']}» باید از ۱ تا ۴۰ باشد.`);
  const { y, height } = await alert.boundingBox();
  assert.ok(y > 0 && y + height < 640, `the cause is at ${y}`);
  await screenshot(page, 'settings-refused');
});

test('a rematch warns its host, and its invitation ends with the lobby', async () => {
  const last = await deal(site.server, NAMES, { options: { max_rounds: 1 }, bots: ['easy', 'easy'] });
  await until(async () => (await last.move(last.players), (await last.view()).phase === 'over'));
  const [host, late] = await Promise.all(
    last.players.slice(0, 2).map((player) => site.open(last.path, { player, allow })),
  );
  await press(host, en['result.rematch']);
  await late.getByText(en['follow.rematch']).waitFor();
  await press(host, en['lobby.start']);
  await host.getByText('2 missing').waitFor();
  await press(host, en['lobby.start_anyway']);
  await late.getByText(en['follow.rematch']).waitFor({ state: 'detached' });
  await press(late, en['result.rematch']);
  await press(late, en['result.new_table']);
  await late.getByText(en['lobby.invite']).waitFor();
});

test('a player claims the role of a host who has gone, and the host keeps it by coming back', async () => {
  const table = await deal(site.server, NAMES);
  await table.send(table.players[0], { type: 'pause' });
  const page = await site.open(table.path, { player: table.players[1] });
  await press(page, en['host.claim']);
  await page.getByText('Omid becomes host in').waitFor();
  await screenshot(page, 'host-claim');
  await site.open(table.path, { player: table.players[0] });
  await page.getByText(en['host.is_here']).waitFor();
});

test('an incomplete ballot at the boat says what counts, and so does the athlete’s choice', async () => {
  const names = [...NAMES, 'Nima', 'Kai'];
  const table = await deal(site.server, names, { options: { boat_wood: 1, boat_seats: 3, water: 5, food: 5 } });
  await until(async () => (await table.view()).phase === 'board' || void (await table.move(table.players)));
  const page = await site.open(table.path, { player: table.players[0] });
  const targets = page.locator('.option.target');
  await targets.nth(0).click();
  await page.getByText(en['board.none']).waitFor();
  await targets.nth(1).click();
  await moveIs(page, 'sent');
  await targets.nth(0).click();
  await page.getByText('Until then your last ballot counts').waitFor();
  assert.equal(await page.locator('.option.counts').count(), 2);
  await screenshot(page, 'ballot-incomplete');

  const { game, athlete } = await until(async () => {
    const game = await deal(site.server, TEN, { options: { water: 5, food: 5 } });
    const seat = (await game.view()).seats.find(({ character }) => character === 'athlete');
    return seat && { game, athlete: game.players.find(({ id }) => id === seat.player) };
  });
  const own = await site.open(game.path, { player: athlete });
  await own.getByLabel(en['choose.twice']).check();
  await option(own, 'build').click();
  await own.getByText(en['choose.none']).waitFor();
  await option(own, 'water').click();
  await until(async () => (await game.moveOf(athlete)).actions.length === 2);
  await own.getByLabel(en['choose.twice']).uncheck();
  await until(async () => String((await game.moveOf(athlete)).actions) === 'build');
  await own.locator('.option.water[aria-pressed=false]').waitFor();
});

for (const [language, words] of Object.entries({ en, fa })) {
  test(`ten seats at 360×640 show whole names, and the move, with no scrolling (${language})`, async () => {
    const table = await deal(site.server, TEN, { options: { water: 5, food: 5, boat_wood: 40 } });
    const seats = (await table.view()).seats;
    const plain = seats.find(({ character }) => !['athlete', 'drifter'].includes(character));
    const page = await site.open(table.path, { player: table.players.find(({ id }) => id === plain.player), language });
    await press(page, words['coach.stop']);
    for (const step of [1, 2]) {
      await atStep(page, step);
      await screenshot(page, `ten-${language}-${step}`);
      const found = await page.evaluate(() => {
        const dock = document.querySelector('.dock').getBoundingClientRect();
        const isCut = (node) => node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight + 9;
        const texts = (selector, test) =>
          [...document.querySelectorAll(selector)].filter(test).map((node) => node.textContent);
        return {
          cut: texts('.seat .who, .option .who', isCut),
          hidden: texts('.seat', (node) => node.getBoundingClientRect().bottom > dock.top + 1),
          beyond: texts('.option', (node) => node.getBoundingClientRect().bottom > innerHeight),
        };
      });
      assert.deepEqual(found, { cut: [], hidden: [], beyond: [] }, `step ${step}`);
      if (step === 1) await table.move(table.players);
    }
  });
}

test('someone who is expelled is offered another game, or is told of their next round', async () => {
  const { api, signUp } = site.server;
  async function expel(table, players) {
    await table.move(players);
    const { step, seats } = await table.view();
    const seat = seats.findIndex(({ character }) => character !== 'diplomat');
    const victim = players.find(({ id }) => id === seats[seat].player);
    for (const voter of players) await table.send(voter, { type: 'vote', step, expel: voter === victim ? null : seat });
    return site.open(table.path, { player: victim });
  }
  const names = [...NAMES, 'Nima', 'Kai'];
  const options = { water: 5, food: 5, boat_wood: 40 };
  const casual = await deal(site.server, names, { options });
  const page = await expel(casual, casual.players);
  await page.getByText(en['result.expelled']).waitFor();
  await screenshot(page, 'expelled');
  await assertAccessible(page);
  await page.getByRole('link', { name: en['out.another'] }).click();
  await page.getByRole('button', { name: en['home.play'] }).waitFor();

  const players = await Promise.all(names.map(signUp));
  const plan = {
    name: 'Open',
    table_size: 5,
    options,
    timers: { choose: 600, vote: 600 },
    stages: [{ format: 'swiss', rounds: 2 }],
  };
  const { id } = await api('POST', '/v1/tournaments', { player: players[0], body: plan });
  for (const player of players) await api('POST', `/v1/tournaments/${id}/commands`, { player, body: { type: 'join' } });
  await api('POST', `/v1/tournaments/${id}/commands`, { player: players[0], body: { type: 'start' } });
  const { game } = await until(async () => (await api('GET', '/v1/me/tables', { player: players[0] })).tables[0]);
  const entrant = await expel(tableAt(site.server, game), players);
  await entrant.getByText('Your next round follows when every table has finished').waitFor();
  await screenshot(entrant, 'expelled-entrant');
});

test('Play now and a quick match give entropy only after the commitment, and namesakes play together', async () => {
  const noted = (page) => until(() => page.evaluate(() => JSON.parse(localStorage.getItem('hellapagos.deals'))?.[0]));
  const { api, signUp } = site.server;
  const page = await site.open('/', { player: await signUp('Lena') });
  const sent = [];
  page.on(
    'request',
    (request) => /games(\/\w+(\/commands)?)?$/.test(request.url()) && sent.push(request.postDataJSON()),
  );
  await press(page, en['home.play']);
  await atStep(page, 1);
  const { commitment, entropy } = await noted(page);
  assert.deepEqual(
    sent.slice(0, 4).map((body) => body && [body.type, body.entropy]),
    [[undefined, undefined], null, ['join', entropy], ['start', undefined]],
  );
  await press(page, en['game.menu']);
  await page.getByText(commitment).waitFor({ state: 'attached' });

  const [sara, ...others] = await Promise.all(['Sara', 'SARA', 'Omid', 'Nima', 'Kai', 'Ana'].map(signUp));
  const seeker = await site.open('/quick', { player: sara });
  const shown = await seeker.locator('details code').textContent();
  for (const player of others) await api('PUT', '/v1/quick-match', { player });
  await atStep(seeker, 1);
  const deal = await noted(seeker);
  assert.equal(deal.commitment, shown);
  const labels = await seeker.locator('.seat .who').allTextContents();
  assert.deepEqual(
    labels
      .filter((name) => /sara/i.test(name))
      .map((name) => name.slice(0, 2))
      .sort(),
    ['#1', '#2'],
  );

  const table = tableAt(site.server, deal.game);
  await until(async () => (await table.move([sara, ...others]), (await table.view()).phase === 'over'));
  const first = JSON.parse(
    (await (await fetch(`${site.server.url}/v1/games/${deal.game}/record`)).text()).split('\n')[0],
  );
  assert.equal(first.commitment, shown);
  assert.equal(first.players.find(({ player }) => player === sara.id).entropy, deal.entropy);
});

test('a new phone leaves its player at their table, and only offers a quick match that they left', async () => {
  const table = await deal(site.server, NAMES);
  const [sara] = table.players;
  const seekers = [sara, ...(await Promise.all(TEN.slice(0, 5).map(site.server.signUp)))];
  const seek = (player) => site.server.api('PUT', '/v1/quick-match', { player });
  const { game } = await until(async () => (await Promise.all(seekers.map(seek))).find((status) => status.game));
  await tableAt(site.server, game).send(sara, { type: 'leave' });
  await until(async () => (await site.server.api('GET', '/v1/me/tables', { player: sara })).tables[0]?.away);

  const page = await site.open('/', { player: sara });
  await page.getByText(en['follow.left']).waitFor();
  await page.locator(`a[href="${table.path}"]`).waitFor();
  assert.equal(new URL(page.url()).pathname, '/');
  await screenshot(page, 'quick-match-left');

  await page.goto('/quick');
  await page.locator('.queue .portrait').first().waitFor();
  await page.getByRole('link', { name: en['common.cancel'] }).click();
});

test('the last screen says why a player went out, however long ago', async () => {
  const table = await deal(site.server, TEN.slice(0, 5), { options: { life: 1, water: 2, food: 9, boat_wood: 40 } });
  await table.move(table.players, 'water');
  const { step, seats } = await table.view();
  const seat = seats.findIndex(({ character }) => character !== 'diplomat');
  const expelled = table.players.find(({ id }) => id === seats[seat].player);
  for (const player of table.players)
    await table.send(player, { type: 'vote', step, expel: player === expelled ? null : seat });
  const last = await until(async () => {
    await table.move(table.players, 'sabotage');
    const view = await table.view();
    return view.phase === 'over' && view;
  });
  assert.ok(last.story[0].round > 1, 'the view no longer tells of the vote');

  const page = await site.open(table.path, { player: expelled });
  await page
    .locator('.result')
    .getByText(/Round 1: \d yes, \d no: .* is expelled/)
    .waitFor();
  await assertAccessible(page);
  await screenshot(page, 'result-expelled');
  const dead = last.seats.find(({ status }) => status === 'dead');
  const other = await site.open(table.path, {
    player: table.players.find(({ id }) => id === dead.player),
    language: 'fa',
  });
  await other.locator('.fate').getByText(fa['supply.water']).waitFor();
  await screenshot(other, 'result-dead');
});
