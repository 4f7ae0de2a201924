// What moderators and organisers do reaches every open page.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { createCup, playOut } from './events.js';
import { assertAccessible, DESKTOP, screenshot, until, useSite } from './harness.js';
import { atStep, deal, press, wordsIn } from './tables.js';

const site = useSite();
const [en, fa] = [await wordsIn('en'), await wordsIn('fa')];
const NAMES = ['Sara', 'Omid', 'Lena'];
const SHORT = { options: { max_rounds: 1 }, stages: [{ format: 'swiss', rounds: 1 }] };
const REFUSED = [/40[139]|WebSocket/];

const api = (...call) => site.server.api(...call);
const sees = (scope, text) => scope.getByText(text).first().waitFor();
const loses = (scope, text) => scope.getByText(text).first().waitFor({ state: 'detached' });
const buttonsOf = (scope) => scope.getByRole('button').allTextContents();

let moderator;
async function theModerator() {
  if (moderator) return moderator;
  moderator = await site.server.signUp('Moderator');
  execFileSync(site.server.program, ['moderator', 'add', moderator.id, '--data', site.server.data]);
  return moderator;
}
const moderate = async (type, subject) =>
  api('POST', '/v1/moderation/actions', { player: await theModerator(), body: { type, reason: 'Spam', ...subject } });

/** Presses a button, and then the one of that name in the dialog that it opens. */
async function order(page, name, scope = page) {
  await press(scope, name);
  const dialog = page.getByRole('dialog', { name, exact: true });
  await press(dialog, name);
  await dialog.waitFor({ state: 'detached' });
}

async function inspect(page, name) {
  await assertAccessible(page);
  await screenshot(page, `sanctions-${name}`, { fullPage: true });
}

test('a moderator works the queue, and a take-down reaches the open pages', async () => {
  const cup = await createCup(site.server, ['Sara'], { name: 'Free coins', public: true });
  await cup.send({ type: 'add_bots', count: 2 });
  const home = await site.open('/');
  const event = await site.open(`/t/${cup.id}`, { language: 'fa' });
  const channel = await site.open(`/t/${cup.id}/channel`);
  const queue = await site.open('/', { player: await theModerator(), allow: REFUSED });
  await press(queue, en['account.title']);
  await queue.getByRole('link', { name: en['moderation.title'] }).click();
  await sees(queue, en['moderation.no_open_reports']);
  await sees(home, '1 person');

  await api('POST', `/v1/tournaments/${cup.id}/reports`, { player: cup.players[0], body: { reason: 'A scam' } });
  const card = queue.getByRole('listitem').filter({ hasText: 'A scam' });
  await card.getByRole('link', { name: 'Free coins' }).waitFor();
  await card.getByRole('link', { name: 'Host' }).waitFor();
  assert.deepEqual(await buttonsOf(card), ['Unlist', 'Take down', 'Mark as official', 'Close the report']);
  await order(queue, 'Mark as official', card);
  await sees(home, 'Official');
  await order(queue, 'Remove the official mark', card);
  await order(queue, 'Take down', card);
  assert.deepEqual(await buttonsOf(card), ['Put back', 'Close the report']);
  await loses(home, 'Free coins');
  await channel.getByRole('heading', { name: en['tour.taken_down'] }).waitFor();
  await sees(event, fa['tour.taken_down_text']);
  assert.equal(await event.getByRole('button', { name: fa['tour.enter.join'] }).count(), 0);
  await inspect(event, 'taken-down');
  await inspect(queue, 'queue');
  await press(card, 'Close the report');
  await sees(queue, en['moderation.no_open_reports']);
  await queue.getByLabel(en['moderation.closed_too']).check();
  await card.getByRole('button', { name: 'Reopen the report' }).waitFor();

  await moderate('ban', { player: cup.players[0].id });
  await press(queue, 'Lift the ban');
  await moderate('ban', { player: cup.players[0].id, reason: 'Again' });
  await press(queue.getByRole('dialog'), 'Lift the ban');
  await sees(queue, en['error.reason.ban_replaced']);
  await queue.keyboard.press('Escape');
  await queue.getByRole('listitem').filter({ hasText: 'Again' }).getByRole('button').waitFor();
  assert.equal(await queue.getByRole('button', { name: 'Lift the ban' }).count(), 1);
});

test('an open season, profile and replay follow a result, a ruling, a ban and an erasure', async () => {
  const owner = await site.server.signUp('Club');
  const { id } = await api('POST', '/v1/seasons', { player: owner, body: { name: 'Spring' } });
  const cup = await createCup(
    site.server,
    ['Sara', 'Sara', 'Lena'],
    { stages: SHORT.stages, season: id, chat_on_air: true },
    owner,
  );
  const lena = cup.players[2];
  const season = await site.open(`/s/${id}`, { player: await theModerator() });
  const profile = await site.open(`/p/${lena.id}`, { player: moderator, language: 'fa', allow: [/404/] });
  await sees(season, en['season.empty']);
  await cup.send({ type: 'start' });
  const [table] = await cup.tables(1);
  await table.send(lena, { type: 'say', text: 'Call me' });
  await playOut(table);
  for (const sara of cup.players.slice(0, 2)) await sees(season, `Sara ${sara.id.slice(0, 4)}`);
  await sees(profile, fa['rating.recent']);
  await order(profile, fa['moderation.do.unrate']);
  await loses(profile, fa['rating.recent']);
  await profile.getByRole('button', { name: fa['moderation.do.rerate'] }).waitFor();
  await inspect(profile, 'profile');
  await inspect(season, 'season');

  const replay = await site.open(`${table.path}/replay`);
  await replay.getByRole('heading', { name: en['watch.talk'] }).waitFor();
  await cup.send({ type: 'correct', round: 1, table: 1, winners: [1], reason: 'A dispute' });
  await sees(replay, 'It counts as won by');
  const event = await site.open(`/t/${cup.id}`);
  const overlay = await site.open(`/embed/t/${cup.id}/overlay`, { viewport: DESKTOP });
  await moderate('ban', { player: cup.players[0].id });
  await sees(event.locator('.tour-champion'), 'Banned');
  await sees(event.locator('.ranks'), 'Banned');
  await sees(overlay.locator('.watch-champion'), 'Banned');
  await inspect(event, 'champion');
  await screenshot(overlay, 'sanctions-overlay');
  await loses(season, cup.players[0].id.slice(0, 4));

  await api('DELETE', '/v1/me', { player: lena });
  await Promise.all([season, profile, replay].map((page) => loses(page, 'Lena')));
  await replay.getByRole('heading', { name: en['replay.turns'] }).waitFor();
  assert.equal(await replay.getByRole('heading', { name: en['watch.talk'] }).count(), 0);
  await order(season, 'Take down');
  await sees(season, en['season.taken_down']);
});

test('a player hears of earlier rulings and every announcement, and is told why their seat is barred', async () => {
  const cup = await createCup(site.server, NAMES, { ...SHORT, stages: [{ format: 'swiss', rounds: 2 }] });
  const [sara, omid, lena] = cup.players;
  await cup.send({ type: 'start' });
  await playOut((await cup.tables(1))[0]);
  const [table] = await cup.tables(2);
  const page = await site.open(table.path, { player: sara });
  const removed = await site.open(table.path, { player: omid, language: 'fa' });
  await cup.send({ type: 'void', round: 1, table: 1, reason: 'A dispute' });
  await cup.send({ type: 'announce', text: 'Lunch at one' });
  await cup.send({ type: 'announce', text: 'Prizes at five' });
  for (const text of ['was declared void', 'Prizes at five', 'Lunch at one'])
    await sees(page.locator('.bulletin'), text);
  await inspect(page, 'bulletin');

  await page.locator('.seat', { hasText: 'Omid' }).click();
  await cup.send({ type: 'remove', entrant: 2 });
  await page.getByRole('dialog').getByText(en['seat.barred_out'], { exact: true }).waitFor();
  await sees(removed, fa['dock.barred_out']);
  await removed.reload();
  await sees(removed, fa['tour.own.removed']);
  await inspect(removed, 'barred');
  await page.keyboard.press('Escape');
  await page.locator('.seats').getByText(en['seat.barred_out'], { exact: true }).waitFor();

  await cup.send({ type: 'hide_name', entrant: 3 });
  await loses(page.locator('.seats'), 'Lena');
  await press(page, en['chat.title']);
  await table.send(lena, { type: 'say', text: 'Vote no' });
  await sees(page.getByRole('log'), 'Vote no');

  await moderate('take_down', { tournament: cup.id });
  await sees(page, en['tour.taken_down_text']);
  await moderate('put_back', { tournament: cup.id });
  await loses(page, en['tour.taken_down_text']);

  await api('POST', `/v1/tournaments/${cup.id}/commands`, { player: sara, body: { type: 'call_organiser' } });
  await playOut(table);
  const desk = await site.open(`/t/${cup.id}/console`, { player: cup.host });
  await desk.locator('.tour-champion').waitFor();
  await order(desk, en['tour.do.close_call']);
  await loses(desk, 'calls an organiser');
  await cup.send({ type: 'void', round: 2, table: 1, reason: 'A dispute' });
  await sees(page, en['tour.ruling.void']);
});

test('an organiser sees who is not ready, hides a team and reissues a link, and an entrant mends their answer', async () => {
  const cup = await createCup(site.server, [], { ...SHORT, entry: 'roster', check_in: true, question: 'Phone?' });
  const path = `/v1/tournaments/${cup.id}`;
  await fetch(`${site.server.url}${path}/roster`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${cup.host.token}`, 'Content-Type': 'text/csv' },
    body: 'name,team\nSara,Rudeword\nOmid,\nLena,\n',
  });
  const { entrants } = await api('GET', `${path}/entrants`, { player: cup.host });
  const [sara, omid] = await Promise.all(['S', 'O'].map(site.server.signUp));
  for (const [index, player] of [sara, omid].entries())
    await api('POST', `${path}/claim`, { player, body: { code: entrants[index].code, answer: '0912' } });
  const page = await site.open(`/t/${cup.id}`, { player: sara });
  await press(page, en['tour.own.change_answer']);
  await page.getByLabel('Phone?').fill('0935');
  await press(page, 'Save');
  await sees(page.locator('.tour-own'), '0935');
  await press(page, en['tour.own.do_check_in']);
  await sees(page, en['tour.own.active']);
  await inspect(page, 'answer');

  const desk = await site.open(`/t/${cup.id}/console`, { player: cup.host });
  await press(desk.getByRole('row', { name: 'Sara' }), en['tour.console.manage']);
  await sees(desk.getByRole('dialog'), '0935');
  await order(desk, 'Hide team');
  await loses(page, 'Rudeword');
  await press(desk.getByRole('row', { name: 'Team hidden' }), en['tour.console.manage']);
  await order(desk, 'Show team');
  await sees(page, 'Rudeword');
  await cup.send({ type: 'add_bots', count: 2 });
  await press(desk, en['tour.do.start']);
  await sees(desk, 'Not checked in, so not seated (1): \u2068Omid');
  await sees(desk, 'Invited and not yet in, so not seated (1): \u2068Lena');
  await inspect(desk, 'start');
  await press(desk.getByRole('dialog'), en['tour.do.start']);
  await atStep(page, 1);
  await page.goBack();
  await press(page, en['tour.own.change_answer']);
  await page.getByLabel('Phone?').fill('0990');
  await press(page, 'Save');
  await until(async () => (await api('GET', `${path}/entrants`, { player: cup.host })).entrants[0].answer === '0990');
  await page.goForward();
  await atStep(page, 1);
  await cup.send({ type: 'reissue_link', entrant: 1 });
  await sees(page, en['dock.barred_replaced']);

  await desk.getByRole('link', { name: en['tour.tab.flags'] }).click();
  await sees(desk, en['tour.flags.disqualify']);
  await cup.send({ type: 'disqualify', entrants: [1, 2], reason: 'A ring' });
  await sees(desk, en['tour.flags.reinstate']);
  await desk.getByRole('link', { name: en['tour.tab.audit'] }).click();
  await sees(desk.locator('.tour-log'), /Sara.*and.*Omid/);
});

test('a season’s “Add an event” comes before a kept draft', async () => {
  const player = await site.server.signUp('Club');
  const { id } = await api('POST', '/v1/seasons', { player, body: { name: 'Autumn' } });
  const page = await site.open('/tournaments', { player });
  await page.getByRole('link', { name: en['tour.edit.title'] }).click();
  await page.getByLabel(en['tour.edit.name'], { exact: true }).fill('Week 1');
  await page.goBack();
  await page.getByRole('link', { name: 'Autumn' }).click();
  await page.getByRole('link', { name: en['season.add_event'] }).click();
  assert.equal(await page.getByLabel(en['tour.edit.name'], { exact: true }).inputValue(), 'Week 1');
  assert.equal(await page.locator('.season-choice select').inputValue(), id);
});

test('a banned or erased player is told so, and a shared device stops offering an erased one', async () => {
  const table = await deal(site.server, NAMES);
  const [banned, erased, displaced] = table.players;
  const home = await site.open('/', { player: banned, allow: REFUSED });
  const game = await site.open(table.path, { player: erased, allow: REFUSED, language: 'fa' });
  const shared = await site.open('/about', { player: await site.server.signUp('Reza'), allow: REFUSED });
  await shared.evaluate((other) => localStorage.setItem('hellapagos.others', JSON.stringify([other])), displaced);
  await press(shared, en['account.title']);
  await sees(shared, 'Play as Lena');
  await atStep(game, 1);

  await moderate('ban', { player: banned.id });
  await sees(home.getByRole('alert'), /You are banned.*Spam/);
  await home.reload();
  await sees(home.locator('main'), 'You are banned');
  assert.equal(await home.getByText(en['error.offline']).count(), 0);
  await inspect(home, 'banned');
  for (const player of [erased, displaced]) await api('DELETE', '/v1/me', { player });
  await sees(game.getByRole('alert'), fa['error.reason.erased']);
  await loses(shared, 'Play as Lena');
  const kept = (page) => page.evaluate(() => JSON.stringify(localStorage));
  await until(async () => !/Omid|Lena/.test((await kept(game)) + (await kept(shared))));
});
