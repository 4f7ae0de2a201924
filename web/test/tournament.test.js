import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertAccessible, DESKTOP, screenshot, until, useSite } from './harness.js';

const site = useSite();

const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const openTab = (page, name) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
const topDialog = (page) => page.getByRole('dialog').last();
const playerOf = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('hellapagos.player')));

async function inspect(page, name) {
  await assertAccessible(page);
  await screenshot(page, `tournament-${name}`, { fullPage: true });
}

/** Presses a console button, fills in its dialog, and confirms. */
async function order(page, name, fields = {}, scope = page) {
  await press(scope, name);
  const dialog = page.getByRole('dialog', { name, exact: true });
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await press(dialog, name);
  await dialog.waitFor({ state: 'detached' });
}

async function giveName(page, name) {
  await topDialog(page).getByRole('textbox').fill(name);
  await page.keyboard.press('Enter');
}

async function download(page, click) {
  const [file] = await Promise.all([page.waitForEvent('download'), click()]);
  return readFileSync(await file.path(), 'utf8');
}

async function uploadRoster(page, text) {
  await page
    .getByLabel('Entry list')
    .setInputFiles({ name: 'club.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
}

/** The game that every page has been taken to, once it is not `previous`. */
async function gameOf(pages, previous) {
  const games = () => new Set(pages.map((page) => /\/g\/([\w-]+)/.exec(page.url())?.[1]));
  return until(() => games().size === 1 && !games().has(previous) && [...games()][0], 'everyone to be at the table');
}

/** Plays a game out on every page: all build, nobody is expelled, and `loser` is left behind. */
async function playOut(game, pages, loser) {
  const nextView = (step) =>
    until(async () => {
      const view = await site.server.api('GET', `/v1/games/${game}`);
      return view.step > step && view;
    });
  for (let view = await nextView(0); view.phase !== 'over'; view = await nextView(view.step)) {
    const worst = view.seats.findIndex((seat) => seat.player === loser.id);
    const value = { choose: 'build', vote: 'no', board: worst }[view.phase];
    for (const page of pages) {
      const dock = page.locator(`.dock[data-step="${view.step}"]`);
      const spite = view.phase === 'board' && (await playerOf(page)).id === loser.id;
      await dock
        .locator(spite ? '.option' : `.option[value="${value}"]`)
        .first()
        .click();
    }
  }
}

/** Creates the event in the editor, and gives its path. */
async function createEvent(host) {
  await host.getByRole('link', { name: 'Host a tournament' }).click();
  await host.getByLabel('Tournament name').fill('Autumn <b>Cup</b>');
  await host.getByLabel('Who may enter').selectOption('approval');
  await host.getByLabel('Players must check in').check();
  await host.getByLabel('Caster’s delay').fill('۲');
  await host.getByRole('button', { name: /Championship/ }).click();
  await host.getByLabel('Rounds', { exact: true }).fill('1');
  await host.getByLabel('Games', { exact: true }).fill('1');
  await host.getByLabel('Extra games on a tie').fill('0');
  for (const phase of ['choose', 'vote', 'board']) await host.getByLabel(`Seconds to ${phase}`).last().fill('600');
  await host.getByText('Change the game’s numbers').last().click();
  await host.getByLabel('Wood for the boat').last().fill('2');
  await host.getByLabel('Seats in the boat').last().fill('3');
  await inspect(host, 'editor');
  await press(host, 'Create the tournament');
  await giveName(host, 'Olga');

  await press(host, 'I have kept it');
  return new URL(host.url()).pathname.replace('/console', '');
}

/** Uploads a roster at the second try, and gives its personal links. */
async function importRoster(host) {
  await press(host, 'Upload a roster');
  await uploadRoster(host, 'Name;Rating\nSara;good\n');
  await host.getByText('row 2: the rating "good" is not a number').waitFor();
  await uploadRoster(host, 'Club list\n\nName;Team;Rating\nSara;Red;1500,5\nعلی رضایی;Blue;۱۴۰۰\n');
  await host.getByRole('cell', { name: '1,500.5' }).waitFor();
  await inspect(host, 'roster');
  await press(host, 'Import');
  await host.getByRole('row', { name: /علی رضایی/ }).waitFor();
  const links = await download(host, () => press(host, 'Download personal links'));
  return links.match(/http:\S+#[\w.~-]+/g);
}

/** Two come by their personal links, and two ask to join. All four check in. */
async function gatherPlayers(host, home, links) {
  const arrivals = [
    { path: links[0], name: 'sara_k', enter: 'Claim my place' },
    { path: links[1], name: 'Ali', enter: 'پذیرفتن دعوت', checkIn: 'اعلام حضور', language: 'fa', theme: 'dark' },
    { path: home, name: 'Sara', enter: 'Ask to join' },
    { path: home, name: 'Max', enter: 'Ask to join' },
  ];
  for (const arrival of arrivals) {
    const page = (arrival.page = await site.open(arrival.path, arrival));
    if (arrival.name === 'Max') {
      await page.getByText('shows secret moves after 2 minutes').first().waitFor();
      await inspect(page, 'entry');
    }
    await press(page, arrival.enter);
    await giveName(page, arrival.name);
    await page.getByRole('heading', { name: /Your place|جایگاه شما/ }).waitFor();
  }
  await host.getByText('2 players await approval.').waitFor();
  await inspect(host, 'console-entrants');
  await press(host.getByRole('row', { name: /Max/ }), 'Approve');
  await host.getByText('1 player awaits approval.').waitFor();
  await order(host, 'Approve all');
  for (const { page, checkIn = 'Check in' } of arrivals) {
    await press(page, checkIn);
    await page.getByText(/Keep this page open|این صفحه را باز بگذارید/).waitFor();
  }
  return arrivals.map(({ page }) => page);
}

/** Reads a report beside its game, and gives Sara #1 the only win. */
async function settleDispute(host) {
  await openTab(host, 'Reports');
  await host.getByRole('button', { name: 'Review: Round 1, table 1' }).click();
  const review = host.getByRole('dialog', { name: 'Round 1, table 1' });
  await review.getByText('They agreed on it <i>beforehand</i>').waitFor();
  await review.getByText('Leave Max behind').waitFor();
  await inspect(host, 'review');
  await press(review, 'Correct');
  const dialog = host.getByRole('dialog', { name: 'Correct' });
  for (const box of await dialog.getByRole('checkbox').all()) await box.uncheck();
  await dialog.getByLabel('Sara #3').check();
  await dialog.getByLabel('Reason').fill('Collusion');
  await press(dialog, 'Correct');
  await review.waitFor({ state: 'detached' });
}

test('an organiser and four players run an event from start to finish', async () => {
  const host = await site.open('/tournaments', { viewport: DESKTOP, allow: [/status of 4\d\d.*\/roster\?dry_run/] });
  const home = await createEvent(host);
  const pages = await gatherPlayers(host, home, await importRoster(host));
  const [sara, , , max] = await Promise.all(pages.map(playerOf));
  await order(host, 'Announce', { 'Message to everyone': 'We begin <now>.' });
  await pages[1].getByText('We begin <now>.').waitFor();
  await inspect(pages[1], 'waiting-fa');

  await order(host, 'Start now');
  const first = await gameOf(pages);
  const announce = { type: 'announce', text: 'No <more> pauses.' };
  await site.server.api('POST', `/v1/tournaments/${home.slice('/t/'.length)}/commands`, {
    player: await playerOf(host),
    body: announce,
  });
  await openTab(host, 'Tables');
  await host.getByText(/Game round 1.*Waiting for .*Sara. #1/).waitFor();
  await inspect(host, 'console-tables');
  await order(host, 'Pause');
  await until(async () => (await site.server.api('GET', `/v1/games/${first}`)).paused);
  await order(host, 'Resume');
  await site.server.api('POST', `/v1/games/${first}/commands`, {
    player: sara,
    body: { type: 'say', text: 'Leave Max behind' },
  });
  await pages[0].locator('.bulletin').getByText('No <more> pauses.').waitFor();
  await inspect(pages[0], 'bulletin');
  await press(pages[0].locator('.bulletin'), 'Close');
  await pages[0].getByText('No <more> pauses.').waitFor({ state: 'detached' });
  await playOut(first, pages, max);
  await pages[3].getByText('Rank 4 of 4. Points: 0. Keep this page open.').waitFor();
  await screenshot(pages[3], 'tournament-between');
  const [reason, news] = await Promise.all(
    ['.recap .bad', '.bulletin'].map((part) => pages[3].locator(part).boundingBox()),
  );
  assert.ok(reason.y + 20 <= news.y, 'the line on who was left behind begins in view');
  const report = { player: sara.id, reason: 'They agreed on it <i>beforehand</i>' };
  await site.server.api('POST', `/v1/games/${first}/reports`, { player: max, body: report });

  await host.getByText('Waiting for the organiser’s go').waitFor();
  await settleDispute(host);
  await order(host, 'Go on now');
  await playOut(await gameOf(pages, first), pages, max);

  // Three win the final, and of those the correction made Sara #3 the best qualifier.
  await host.getByRole('region', { name: 'Champion' }).getByText('Sara #3').waitFor();
  await openTab(host, 'Audit log');
  await host
    .getByRole('listitem')
    .filter({ hasText: /Result corrected.*Winners: #3.*Collusion.*Olga/ })
    .waitFor();
  await inspect(host, 'console-audit');

  const loser = pages[3];
  await loser.getByText('Sara #3 is the champion.').waitFor();
  await loser.goto(home);
  await loser.getByRole('row', { name: /^4 Max 0 0 2/ }).waitFor();
  await inspect(loser, 'over');
  await loser.getByRole('searchbox').fill('#3');
  await loser.getByRole('row', { name: /Max/ }).waitFor({ state: 'detached' });
  await loser.getByRole('row', { name: /^1 Sara #3 1 2 2/ }).waitFor();
  const csv = await download(loser, () => loser.getByRole('link', { name: 'Download CSV' }).click());
  assert.match(csv, /rank,name,points,games.*\r?\n1,Sara #3,2,2,/);
});

test('an owner recovers a crowded event, and shares its console', async () => {
  const { api, signUp } = site.server;
  const [owner, helper] = await Promise.all([signUp('Olga'), signUp('Hadi')]);
  const stages = [
    { format: 'arena' },
    { format: 'cut', top: 10 },
    { format: 'swiss' },
    { format: 'final', wait: true },
  ];
  const plan = {
    name: 'جام پاییز',
    public: true,
    stages,
    starts_at: `${new Date().getFullYear() + 2}-01-10T15:00:00Z`,
  };
  const { id, recovery_code } = await api('POST', '/v1/tournaments', { player: owner, body: plan });
  await api('POST', `/v1/tournaments/${id}/commands`, { player: owner, body: { type: 'add_bots', count: 59 } });
  await api('POST', `/v1/tournaments/${id}/commands`, { player: helper, body: { type: 'join' } });

  const aide = await site.open('/tournaments', { player: helper, language: 'fa', viewport: DESKTOP });
  const browser = await aide.context().newCDPSession(aide);
  await browser.send('Emulation.setTimezoneOverride', { timezoneId: 'Asia/Tehran' });
  await aide.getByRole('link', { name: plan.name }).nth(1).waitFor();
  await inspect(aide, 'list-fa');
  await aide.getByRole('link', { name: plan.name }).first().click();
  await aide.getByText(/شروع: .*۱۸:۳۰/).waitFor();
  await press(aide, 'بعدی');
  await aide.getByRole('cell', { name: '۲۶', exact: true }).waitFor();
  await press(aide, 'رتبهٔ من');
  await aide.getByRole('row', { name: /Hadi/ }).waitFor();
  await inspect(aide, 'crowd-fa');
  await aide.getByRole('link', { name: 'برای برگزارکنندگان' }).click();
  await aide.getByLabel('کد بازیابی').waitFor();
  const playerLink = await aide.getByRole('textbox', { name: 'پیوند' }).inputValue();

  const phone = await site.open(`/t/${id}/console`, { theme: 'dark' });
  await phone.getByLabel('Recovery code').fill(recovery_code);
  await inspect(phone, 'locked');
  await press(phone, 'Recover it');
  await giveName(phone, 'Olga');
  assert.notEqual(await topDialog(phone).locator('code').textContent(), recovery_code);
  await press(phone, 'I have kept it');

  await press(phone, 'Upload a roster');
  await uploadRoster(phone, 'name,ref\nZoë,m-7\n');
  await press(phone, 'Import');
  await phone.getByRole('dialog').waitFor({ state: 'detached' });
  await phone.getByRole('searchbox').fill('zoë');
  const manage = () => press(phone.getByRole('row', { name: /Zoë/ }), 'Manage');
  const shownLink = () => topDialog(phone).getByRole('textbox').inputValue();
  await phone.getByRole('row', { name: /Bot/ }).first().waitFor({ state: 'detached' });
  await manage();
  const oldLink = await shownLink();
  await inspect(phone, 'manage');
  await order(phone, 'Issue a new link');
  await until(async () => {
    await manage();
    const link = await shownLink();
    await press(phone, 'Close');
    return link !== oldLink;
  });

  await openTab(phone, 'Settings');
  await order(phone, 'Add a co-organiser', { 'Their player link': playerLink });
  await inspect(phone, 'settings');
  await aide.getByRole('searchbox').fill('#۶۰');
  await press(aide.getByRole('row', { name: /Hadi/ }), 'مدیریت');
  await order(aide, 'محروم کردن', { دلیل: 'آزمایش' });
  await aide.getByRole('row', { name: /Hadi محروم/ }).waitFor();
  await inspect(aide, 'console-fa');
  await order(phone, 'Remove');
  await aide.getByLabel('کد بازیابی').waitFor();
  await order(phone, 'Cancel the tournament');
  await aide.getByText('لغوشده').waitFor();
});

test('an organiser frees a round that one table holds up, and a disqualification promotes the next', async () => {
  const { api, signUp } = site.server;
  const [owner, player] = await Promise.all([signUp('Olga'), signUp('Slow')]);
  const stages = [
    { format: 'swiss', rounds: 1 },
    { format: 'cut', top: 3 },
    { format: 'arena', wait: true },
  ];
  const plan = { name: 'Cut', table_size: 3, timers: { choose: 600 }, stages };
  const { id } = await api('POST', '/v1/tournaments', { player: owner, body: plan });
  const asOldPhone = (context) => context.addInitScript(() => delete AbortSignal.any);
  const page = await site.open(`/t/${id}`, { player, prepare: asOldPhone });
  await press(page, 'Join');
  await press(page, 'Withdraw');
  await press(topDialog(page), 'Withdraw');
  await press(page, 'Come back in');
  await page.getByText('Keep this page open').waitFor();

  const host = await site.open(`/t/${id}/console`, { player: owner });
  await order(host, 'Add bots', { 'How many': '8' });
  await order(host, 'Set the start time', { 'Start time': `${new Date().getFullYear() + 2}-01-10T15:00` });
  await host.getByText(/Starts Jan 10.*3:00/).waitFor();
  await order(host, 'Start now');
  const game = await gameOf([page]);
  await host.getByText('Tables playing: 1 of 3').waitFor();
  await openTab(host, 'Tables');
  const table = host.getByRole('listitem').filter({ hasText: /Waiting for .Slow/ });
  const deadline = async () => Date.parse((await api('GET', `/v1/games/${game}`)).deadline);
  const before = await deadline();
  await order(host, 'Add time', { Minutes: '30' }, table);
  await until(async () => (await deadline()) >= before + 30 * 60_000);
  await inspect(host, 'hold-up');
  await order(host, 'Void', { Reason: 'Call 555 0100' }, table);
  await host.getByText('Waiting for the organiser’s go').waitFor();

  await openTab(host, 'Audit log');
  await order(host, 'Erase text');
  await host.getByText('Call 555 0100').waitFor({ state: 'detached' });
  const { standings } = await api('GET', `/v1/tournaments/${id}/standings`);
  await openTab(host, 'Entrants');
  await press(host.getByRole('row', { name: `#${standings[0].entrant} ` }), 'Manage');
  await order(host, 'Disqualify', { Reason: 'Too good' });
  await openTab(host, 'Standings');
  await host.getByRole('row', { name: `3 ${standings[3].name} Qualifying` }).waitFor();
  await host.getByRole('row', { name: `9 ${standings[0].name} Disqualified` }).waitFor();
  await inspect(host, 'cut');
});
