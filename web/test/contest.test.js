// The contest preset on the pages, and the editor's warning of a crowded top.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crowding } from '../static/js/tournament/level.js';
import { assertAccessible, screenshot, until, useSite } from './harness.js';
import { atStep, deal, gather, press, wordsIn } from './tables.js';

const site = useSite();
const en = await wordsIn('en');
const NAMES = ['Sara', 'Omid', 'Lena', 'Kian', 'Mina', 'Theo'];

test('the crowd at the top follows from the boat, the rounds and the cuts', () => {
  const swiss = (rounds) => ({ format: 'swiss', rounds });
  const contest = (...stages) => ({ preset: 'contest', stages });
  assert.deepEqual(crowding(contest(swiss(3)), 10_000), { level: 2200, rounds: 13 });
  assert.deepEqual(crowding({ preset: 'long', stages: [swiss(5)] }, 400), { level: 130, rounds: 17 });
  assert.equal(crowding(contest(swiss(3)), 12), undefined);
  assert.equal(crowding(contest(swiss(6), { format: 'final' }), 100), undefined);
  assert.equal(crowding(contest({ format: 'final' }), 100), undefined);
  assert.deepEqual(crowding(contest(swiss(3), { format: 'cut', top: 10 }, { format: 'final' }), 100), {
    level: 22,
    rounds: 2,
    stage: 2,
    places: 10,
  });
  assert.equal(crowding({ preset: 'rulebook', table_size: 4, stages: [swiss(3)] }, 40).rounds, Infinity);
});

test('the editor asks for the contest, and warns until the plan parts the leaders', async () => {
  const page = await site.open('/tournaments/new', { player: await site.server.signUp('Org') });
  await page.getByText('about 22 will win every game').waitFor();
  await page.getByLabel(en['level.expected']).fill('1000');
  const warning = page.getByText('about 220 will win every game');
  await warning.getByText('Add a final, or 9 more rounds.').scrollIntoViewIfNeeded();
  await screenshot(page, 'contest-editor');
  await assertAccessible(page);
  await page.getByLabel(en['tour.edit.rounds'], { exact: true }).fill('12');
  await page.getByText('will win every game').waitFor({ state: 'detached' });
  await page.getByLabel(en['tour.edit.name'], { exact: true }).fill('Prize night');
  await press(page, en['tour.edit.create']);
  await page.waitForURL(/console$/);
  assert.equal((await site.server.api('GET', `/v1/tournaments/${page.url().split('/').at(-2)}`)).preset, 'contest');
});

for (const way of ['home.play', 'home.friends']) {
  test(`${en[way]} makes a table of the contest`, async () => {
    const page = await site.open('/', { player: await site.server.signUp('Sara') });
    await page.getByRole('button', { name: en[way] }).click();
    await page.waitForURL(/\/g\//);
    const { settings } = await site.server.api('GET', `/v1/games/${page.url().split('/').at(-1)}`);
    assert.equal(settings.preset, 'contest');
  });
}

test('a host picks the contest and an expert', async () => {
  const table = await gather(site.server, NAMES.slice(0, 2));
  const page = await site.open(table.path, { player: table.players[0] });
  await press(page, en['bot.expert']);
  await press(page, en['lobby.change']);
  await page.getByLabel(en['settings.preset']).selectOption('contest');
  await press(page, en['settings.save']);
  await page.getByRole('button', { name: en['contest.title'] }).waitFor();
  await screenshot(page, 'contest-lobby', { fullPage: true });
  await assertAccessible(page);
  const { rules_version, seats } = await table.view();
  assert.deepEqual([rules_version, seats[2].strength], [3, 'expert']);
});

for (const language of ['en', 'fa']) {
  test(`a contest table tells its lots and its own rules, which fit one screen (${language})`, async () => {
    const words = await wordsIn(language);
    const { table, seat, view } = await until(async () => {
      const table = await deal(site.server, NAMES, { preset: 'contest' });
      const view = await table.view();
      const seat = view.seats.find(({ character }) => character === 'scout');
      return seat && { table, seat, view };
    });
    const playerAt = (number) => table.players.find(({ id }) => id === view.seats[number].player);
    const page = await site.open(table.path, { player: table.players.find(({ id }) => id === seat.player), language });
    await page.locator('.next-lot').waitFor();
    const lot = await page.locator('.recap').innerText();
    assert.ok(lot.startsWith(words['story.lot'].split('{')[0]), lot);
    assert.deepEqual(
      lot.match(new RegExp(NAMES.join('|'), 'g')),
      view.order.map((number) => playerAt(number).name),
    );
    await screenshot(page, `contest-table-${language}`);
    await assertAccessible(page);

    await press(page, words['rules.title']);
    await page.getByRole('dialog').getByText(`${words['ability.2.scout']} ${words['start.2.scout']}`).waitFor();
    await page.keyboard.press('Escape');

    await table.move([playerAt(view.order.at(-1))], 'sabotage');
    await table.move(table.players);
    await atStep(page, 2);
    await page.locator('.recap').getByText(words['story.salvaged'].split('}').at(-1)).waitFor();

    await press(page, words['game.menu']);
    await press(page, words['contest.title']);
    const last = await page.getByText(words['contest.water']).boundingBox();
    assert.ok(last.y + last.height <= page.viewportSize().height, 'the differences need scrolling');
    await screenshot(page, `contest-differences-${language}`);
  });
}

test('how to play and the house rules’ hints are those of the game that is chosen', async () => {
  async function rulesShown(page) {
    await press(page, en['rules.title']);
    await page.getByRole('dialog').getByText(en['rules.goal']).waitFor();
    const isContest = (await page.getByRole('dialog').textContent()).includes(en['ability.2.scout']);
    await page.keyboard.press('Escape');
    return isContest ? 'contest' : 'rulebook';
  }
  const table = await gather(site.server, NAMES.slice(0, 5), { preset: 'long', options: { boat_seats: 2 } });
  const page = await site.open(table.path, { player: table.players[0] });
  await page.locator('.table-code').waitFor();
  assert.equal(await rulesShown(page), 'rulebook');

  await press(page, en['lobby.change']);
  await page.getByLabel(en['settings.preset']).selectOption('contest');
  const hintOf = (name) => page.locator(`[name=${name}]`).getAttribute('placeholder');
  assert.deepEqual(await Promise.all(['boat_wood', 'boat_seats', 'water'].map(hintOf)), ['20', '3', '3']);
  await press(page, en['settings.save']);
  await page.getByRole('button', { name: en['contest.title'] }).waitFor();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  assert.equal(await rulesShown(page), 'contest');

  await page.goto('/quick');
  await page.locator('.queue .portrait').first().waitFor();
  assert.equal(await rulesShown(page), 'contest');
  await page.getByRole('link', { name: en['common.cancel'] }).click();
});
