// Names, chat and identity.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, DESKTOP, screenshot, until, useSite } from './harness.js';
import { atStep, deal, gather, moveIs, option, press, wordsIn } from './tables.js';

const site = useSite();
const en = await wordsIn('en');
const NAMES = ['Sara', 'Omid', 'Lena'];
const linkIn = (page) => page.getByRole('dialog').getByLabel(en['share.link'], { exact: true }).inputValue();

test('markup in names and chat stays text, and the policy stops what would slip through', async () => {
  const [name, text] = ['<img src=x onerror=alert(1)>{name}', '<script>alert(2)</script><b>bold</b> &amp; {count}'];
  const table = await gather(site.server, [name, 'Omid', 'Lena'], { public: true });
  const allow = [/Content Security Policy|TrustedHTML|TrustedScript/];
  const page = await site.open('/', { player: table.players[1], viewport: DESKTOP, allow });
  await page.getByRole('link', { name: `${name}’s table` }).click();
  await page.getByRole('heading', { name: `${name}’s table` }).waitFor();
  await page.getByLabel(en['chat.message'], { exact: true }).fill(text);
  await page.keyboard.press('Enter');
  await page.getByRole('log').getByText(text).waitFor();
  await table.send(table.players[0], { type: 'start' });
  await table.move(table.players);
  await page.locator('.history').getByText(name).first().waitFor();
  assert.equal(await page.locator('main').locator('img, script, b').count(), 0);

  await assert.rejects(
    page.evaluate(() => (document.body.innerHTML = '<b>')),
    /TrustedHTML/,
  );
  const color = await page.evaluate(() => {
    document.body.setAttribute('style', 'color: rgb(1, 2, 3)');
    return getComputedStyle(document.body).color;
  });
  assert.notEqual(color, 'rgb(1, 2, 3)');
});

test('a taken name is asked for again, and the host arranges the table', async () => {
  const table = await gather(site.server, ['Sara']);
  const guest = await site.open(table.path, { player: await site.server.signUp('sara'), allow: [/409/] });
  await guest.getByRole('button', { name: 'Join as' }).click();
  await guest.getByText(en['error.name_taken']).waitFor();
  await guest.getByText(en['name.changes']).waitFor();
  await guest.getByLabel(en['name.label']).fill('Sara B');
  await press(guest, en['lobby.join']);
  await guest.getByText(en['lobby.waiting']).waitFor();

  const host = await site.open(table.path, { player: table.players[0], allow: [/40[09]|422/] });
  await press(host, en['lobby.start']);
  await host.getByText('It takes 3, and there are 2').waitFor();
  await press(host, en['bot.hard']);
  await guest.locator('.castaways').getByText(en['bot.hard']).waitFor();
  await press(host, en['lobby.change']);
  await host.getByLabel(en['phase.vote'], { exact: true }).fill('0');
  await press(host, en['settings.save']);
  await host.getByRole('alert').getByText('must be from 1 to 86,400').waitFor();
  await host.keyboard.press('Escape');
  await host.getByRole('button', { name: /Remove.*Sara B/ }).click();
  await guest.getByRole('alert').getByText(en['lobby.unseated']).waitFor();
});

test('a player is muted and reported', async () => {
  const table = await deal(site.server, NAMES);
  const [me, rude, kind] = table.players;
  const page = await site.open(table.path, { player: me, viewport: DESKTOP });
  const log = page.getByRole('log');
  await table.send(rude, { type: 'say', text: 'Boo' });
  await log.getByRole('button', { name: rude.name }).click();
  await page.getByLabel(en['people.mute']).check();
  await press(page, en['people.report']);
  await page.getByLabel(en['people.reason']).fill('Rude');
  await press(page, en['people.send_report']);
  await page.getByText(en['people.reported']).waitFor();

  await table.send(rude, { type: 'say', text: 'Boo again' });
  await table.send(kind, { type: 'say', text: 'Chin up' });
  await log.getByText('Chin up').waitFor();
  assert.doesNotMatch(await log.textContent(), /Boo/);
});

test('a player moves to another device, signs the first out, and erases themselves', async () => {
  const table = await deal(site.server, NAMES);
  const first = await site.open(table.path, { player: table.players[0], allow: [/401|WebSocket/] });
  await press(first, en['account.title']);
  await press(first, en['account.transfer']);
  const link = await linkIn(first);
  await screenshot(first, 'transfer-offer');
  await assertAccessible(first);

  const second = await site.open(link, { allow: [/401|WebSocket/] });
  await press(second, en['transfer.go']);
  await second.getByText('Welcome back, Sara').waitFor();
  await second.goto(table.path);
  await option(second, 'build').waitFor();
  await press(second, en['account.title']);
  await second.getByRole('link', { name: en['account.open'] }).click();
  await press(second, en['account.sign_out_others']);
  await first.getByText(en['dock.watching']).waitFor();
  await second.getByText(en['account.signed_out_others']).waitFor();

  await press(second, en['account.erase']);
  await press(second, en['account.erase_yes']);
  await second.getByText(en['account.erased']).waitFor();
  await first.locator('.seats').getByText(en['common.unnamed']).waitFor();
});

test('the host’s link gives an away seat back, outlasts a preview, and the table is told', async () => {
  const table = await deal(site.server, NAMES);
  await table.send(table.players[1], { type: 'leave' });
  const host = await site.open(table.path, { player: table.players[0] });
  await host.locator('.seat.away').click();
  await press(host, en['people.seat_link']);
  const link = await linkIn(host);

  const preview = await site.open(link);
  await preview.getByRole('button', { name: en['reclaim.go'] }).waitFor();
  const returner = await site.open(link, { allow: [/409/] });
  await returner.getByLabel(en['name.label']).fill('Lena');
  await press(returner, en['reclaim.go']);
  await returner.getByText(en['error.name_taken']).waitFor();
  await returner.getByLabel(en['name.label']).fill('Omid');
  const told = host.getByText('The host’s link gave a seat back to Omid').waitFor();
  await press(returner, en['reclaim.go']);
  await told;
  await option(returner, 'build').click();
  await moveIs(returner, 'sent');
});

test('the host pauses the clock, only a press outside closes the rules, and a language and a theme are kept', async () => {
  const table = await deal(site.server, NAMES);
  const page = await site.open(table.path, { player: table.players[0] });
  await press(page, en['game.menu']);
  await press(page, en['game.pause']);
  await page.locator('.clock').getByText(en['table.paused']).waitFor();
  await page.locator('.middle').getByRole('button', { name: en['game.resume'] }).click();
  await until(async () => (await table.view()).deadline);

  // A dialog's edge takes presses as its scroll bar does, which headless Chromium hides.
  await press(page, en['rules.title']);
  const { x, y, width } = await page.getByRole('dialog').boundingBox();
  await page.mouse.click(x + width - 0.5, y + 200);
  assert.equal(await page.getByRole('dialog').count(), 1);
  await page.mouse.click(x - 5, y + 200);
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await press(page, en['bar.dark']);
  await press(page, en['bar.language']);
  await press(page, 'فارسی');
  await page.getByText('دور ۱ از ۱۲').waitFor();
  await page.reload();
  await atStep(page, 1);
  assert.equal(await page.locator('html[lang=fa][dir=rtl][data-theme=dark]').count(), 1);
});

test('a first visit, from the home page into a game, is under 25 requests and 150 KB, all from our own server', async (t) => {
  const fetched = [];
  const prepare = (context) => context.on('request', (request) => fetched.push(request));
  const page = await site.open('/', { language: 'fa', player: await site.server.signUp('سارا'), prepare });
  await page.locator('.home .primary').waitFor();
  await page.waitForLoadState('load');
  const forHome = fetched.length;
  await page.locator('.home .primary').click();
  await option(page, 'build').waitFor();
  const entries = await page.evaluate(() =>
    ['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type)).map((entry) => entry.transferSize),
  );
  const bytes = entries.reduce((sum, size) => sum + size);
  t.diagnostic(`${bytes} bytes in ${fetched.length} requests, ${forHome} of them for the home page`);
  assert.ok(forHome < 15 && fetched.length < 25, fetched.map((request) => request.url()).join('\n'));
  assert.ok(bytes > 30_000 && bytes < 150_000, `${bytes} bytes`);
  assert.deepEqual([...new Set(fetched.map((request) => new URL(request.url()).origin))], [site.server.url]);
});
