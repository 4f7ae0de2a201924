// People play whole games, with nothing but what the page offers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { assertAccessible, DESKTOP, LAN_HOST, PHONE, screenshot, until, useSite } from './harness.js';
import { atStep, option, paceBeats, press, tableAt, wordsIn } from './tables.js';

const site = useSite();
const [en, fa] = await Promise.all(['en', 'fa'].map(wordsIn));

const tap = (control) => control.click();

/** Reaches a control with Tab alone, and presses Enter. */
async function keyboard(control) {
  await control.waitFor();
  const page = control.page();
  for (let tabs = 0; !(await control.evaluate((element) => element === document.activeElement)); tabs++) {
    assert.ok(tabs < 100, `Tab never reaches ${control}`);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('Enter');
}

const tableOf = async (page) => {
  await page.waitForURL(/\/g\//);
  return tableAt(site.server, new URL(page.url()).pathname.slice('/g/'.length));
};

/** The clock and every control of the move are on the screen as it stands. */
async function assertInReach(page) {
  await page.locator('.clock').waitFor();
  const outside = await page.locator('.clock, .dock button').evaluateAll((all) =>
    all
      .filter((element) => {
        const { top, bottom, left, right } = element.getBoundingClientRect();
        return top < 0 || left < 0 || bottom > innerHeight || right > innerWidth;
      })
      .map((element) => element.textContent),
  );
  assert.deepEqual(outside, []);
}

/** Builds unless that is dangerous, votes no, and leaves the first who are offered behind. */
async function moveOnPage({ page, use, words }, { phase, standing, rules }) {
  if (phase === 'vote') return use(option(page, 'no'));
  if (phase === 'board') {
    const count = standing.length - rules.boat_seats;
    for (let index = 0; index < count; index++) await use(page.locator('.option').nth(index));
    return;
  }
  const safe = page.locator('.option:not(:has(.badge))');
  const build = safe.and(option(page, 'build'));
  await use((await build.count()) ? build : (await safe.count()) ? safe.first() : page.locator('.option').first());
  const warning = page.getByRole('button', { name: words['choose.fatal_yes'] });
  if (await warning.count()) await use(warning);
}

/** Plays to the end, and gives the last view. Each person's first screen of each phase is checked. */
async function playOut(table, people) {
  const checked = new Set();
  for (let step = 0; ;) {
    const view = await until(() => table.view().then((next) => next.step > step && next), 'the next phase');
    step = view.step;
    if (view.phase === 'over') return view;
    for (const person of people.filter(
      ({ name }) => view.seats.find((seat) => seat.name === name).status === 'alive',
    )) {
      await atStep(person.page, step);
      await assertInReach(person.page);
      if (!checked.has(person.name + view.phase) && !person.moving) await assertAccessible(person.page);
      checked.add(person.name + view.phase);
      await moveOnPage(person, view);
    }
  }
}

const notesOf = (people) =>
  Promise.all(people.map(({ page }) => page.evaluate(() => JSON.parse(localStorage.getItem('hellapagos.deals'))[0])));

/** Each browser's entropy is in the record, the host's too, and the replay's command accepts the record. */
async function checkTheDeal(page, table, end, notes) {
  const record = await (await fetch(`${site.server.url}/v1/games/${table.id}/record`)).text();
  assert.deepEqual(
    JSON.parse(record.split('\n')[0]).players.map(({ entropy }) => entropy),
    notes.map(({ entropy }) => entropy),
  );
  await page.getByRole('link', { name: fa['result.replay'] }).click();
  const args = (await page.locator('.replay-command').textContent()).split(' ').slice(1, -1);
  assert.deepEqual(args, ['verify', '--commitment', end.commitment, '--hash', end.hash]);
  execFileSync(site.server.program, [...args, '-'], { input: record });
}

async function giveName({ page, name }) {
  await page.locator('input[name=name]:focus').waitFor();
  await page.keyboard.type(name);
  await page.keyboard.press('Enter');
}

test('four friends play to the end over plain HTTP, in two languages, one by keyboard, and go on to a rematch', async () => {
  const origin = `http://${LAN_HOST}:${site.server.port}`;
  const arrive = async (name, path, language, viewport, use = tap) => {
    const page = await site.open(path, { language, viewport, origin, theme: language === 'fa' ? 'dark' : 'light' });
    return { name, page, use, words: { en, fa }[language] };
  };
  const host = await arrive('Sara', '/', 'en', PHONE);
  const missing = await host.page.evaluate(() => [isSecureContext, 'randomUUID' in crypto, 'clipboard' in navigator]);
  assert.deepEqual(missing, [false, false, false]);
  await host.page.getByRole('button', { name: en['home.friends'] }).click();
  await giveName(host);
  const table = await tableOf(host.page);
  await press(host.page, en['share.copy']);
  await host.page.getByText(en['share.copied']).waitFor();
  const link = await host.page.getByLabel(en['share.link'], { exact: true }).inputValue();
  const code = await host.page.locator('.table-code').textContent();

  const byLink = await arrive('امید', link, 'fa', PHONE);
  await giveName(byLink);
  const byKeys = await arrive('Lena', link, 'en', DESKTOP, keyboard);
  await giveName(byKeys);
  const byCode = await arrive('داریوش', '/', 'fa', DESKTOP);
  await byCode.page.getByLabel(fa['home.code']).fill(code.toLowerCase());
  await press(byCode.page, fa['home.code_go']);
  await giveName(byCode);
  const people = [host, byLink, byKeys, byCode];
  await host.page.locator('.castaways li').nth(3).waitFor();

  await press(host.page, en['lobby.change']);
  await host.page.getByLabel(en['settings.preset']).selectOption('rulebook');
  for (const phase of ['choose', 'vote', 'board'])
    await host.page.getByLabel(en[`phase.${phase}`], { exact: true }).fill('۶۰۰');
  await host.page.getByText(en['settings.more']).click();
  await host.page.getByLabel(en['option.boat_seats']).fill('2');
  await press(host.page, en['settings.save']);
  await byLink.page.getByText('۱۰:۰۰ برای انتخاب').waitFor();
  await press(host.page, en['lobby.start']);

  await atStep(byLink.page, 1);
  await press(byLink.page, fa['chat.title']);
  await press(byLink.page, fa['chat.phrases']);
  await press(byLink.page, fa['phrase.lets_build']);
  await byKeys.page.getByRole('log').getByText(en['phrase.lets_build']).waitFor();
  await byCode.page.getByRole('log').getByText(fa['phrase.lets_build']).waitFor();
  await press(byLink.page, fa['chat.title']);
  assert.doesNotMatch(
    await byLink.page.locator('.hud, .board').allTextContents().then(String),
    /[0-9]/,
    'Persian digits',
  );

  const end = await playOut(table, people);
  assert.equal(end.ending, 'sailed');
  assert.equal(end.winners.length, 2);
  for (const { page, name, words } of people) {
    const { status } = end.seats.find((seat) => seat.name === name);
    await page.getByRole('heading', { name: words[`result.${status}`] }).waitFor();
    await page.getByText(end.hash).waitFor();
    assert.equal(
      await page.getByRole('link', { name: words['result.replay'] }).getAttribute('href'),
      `${table.path}/replay`,
    );
  }

  await checkTheDeal(byCode.page, table, end, await notesOf(people));

  await keyboard(byKeys.page.getByRole('button', { name: en['result.rematch'] }));
  await byKeys.page.locator('.castaways').waitFor();
  await byLink.page.getByText(fa['follow.rematch']).waitFor();
  await screenshot(byLink.page, 'rematch-offer');
  await assertAccessible(byLink.page);
  await press(byLink.page, fa['follow.go']);
  await press(host.page, en['result.rematch']);
  for (const { page } of [byKeys, byLink, host]) await page.locator('.castaways li').nth(2).waitFor();
  assert.notEqual(host.page.url(), link);
});

test('a newcomer plays the guided game by keyboard alone, without waiting for any animation', async () => {
  const page = await site.open('/', { motion: true });
  const person = { name: 'Nora', page, use: keyboard, words: en, moving: true };
  await keyboard(page.getByRole('button', { name: en['home.guide'] }));
  await giveName(person);
  const table = await tableOf(page);
  for (const tip of ['To win', 'This is you', 'These cards', 'You are the']) {
    await page.locator('.coach', { hasText: tip }).waitFor();
    await keyboard(page.getByRole('button', { name: en['coach.next'] }));
  }
  // With its timer stopped, the first beat of every playback stays up for good.
  await paceBeats(page, 1e9);
  const end = await playOut(table, [person]);
  await atStep(page, end.step);
  // The last playback may be there to skip, or may go as the final view arrives.
  const skip = page.getByRole('button', { name: en['table.skip'] });
  await until(async () => {
    if (await page.locator('.result').isVisible()) return true;
    await page.keyboard.press((await skip.and(page.locator(':focus')).count()) ? 'Enter' : 'Tab');
  }, 'the result');
  await keyboard(page.getByRole('button', { name: en['history.title'] }));
  await until(async () => (await page.locator('.history .round').count()) === end.round, 'every round in the history');

  await keyboard(page.getByRole('button', { name: en['result.rematch'] }));
  await atStep(page, 1);
  const again = await (await tableOf(page)).view();
  assert.deepEqual([again.origin.game, again.phase], [table.id, 'choose'], 'against bots, a rematch needs no lobby');
});

test('"play now" leads to a first move with one tap and a name', async () => {
  const page = await site.open('/', { language: 'fa' });
  await press(page, fa['home.play']);
  await giveName({ page, name: 'نیما' });
  await page.getByRole('button', { name: 'ربات ۴' }).first().waitFor();
  await option(page, 'water').dblclick();
  await atStep(page, 2);
  await page.mouse.down({ clickCount: 3 });
  await page.mouse.up({ clickCount: 3 });
  assert.equal(await page.locator('.sent').textContent(), '', 'a tap that runs on into the next phase casts no vote');
  const view = await (await tableOf(page)).view();
  assert.equal(view.seats.filter((seat) => seat.bot).length, 4);

  await page.getByRole('link', { name: fa['app.name'] }).click();
  await page.getByRole('link', { name: fa['tables.return'] }).click();
  await atStep(page, 2);
});

test('strangers meet by quick match, and a tournament calls its player, with no click', async () => {
  const { api, signUp } = site.server;
  const strangers = await Promise.all(
    ['Ava', 'Ben'].map(async (name) => site.open('/quick', { player: await signUp(name) })),
  );

  const player = await signUp('Cleo');
  const entrant = await site.open('/', { player, motion: true });
  const body = { name: 'Friday', table_size: 4, options: { max_rounds: 1 }, stages: [{ format: 'swiss', rounds: 2 }] };
  const { id } = await api('POST', '/v1/tournaments', { player, body });
  for (const command of [{ type: 'join' }, { type: 'add_bots', count: 3 }, { type: 'start' }]) {
    await api('POST', `/v1/tournaments/${id}/commands`, { player, body: command });
  }
  await option(entrant, 'build').waitFor();
  await press(entrant, en['game.menu']);
  assert.equal(await entrant.getByRole('link', { name: en['game.tournament'] }).getAttribute('href'), `/t/${id}`);
  await entrant.keyboard.press('Escape');

  // However long the ending would play, its result is seen before the next table takes the screen.
  await paceBeats(entrant, 1e9);
  const first = await tableOf(entrant);
  const ended = entrant.locator('.result').waitFor();
  await until(async () => (await first.move([player]), (await first.view()).phase === 'over'));
  await ended;
  await entrant.waitForURL((url) => url.pathname !== first.path);
  await atStep(entrant, 1);

  for (const page of strangers) await option(page, 'build').waitFor();
  assert.equal((await (await tableOf(strangers[0])).view()).origin.kind, 'quick_match');
});
