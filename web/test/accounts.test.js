// A player outlives their browser's storage, and their device.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { assertAccessible, screenshot, until, useSite } from './harness.js';
import { keepWithPasskey, localhostOf, plugInAuthenticator } from './passkeys.js';
import { startProvider } from './provider.js';
import { deal, option, press, tableAt, wordsIn } from './tables.js';

const provider = await startProvider();
after(provider.stop);
const site = useSite(provider.flags);
const [en, fa] = await Promise.all(['en', 'fa'].map(wordsIn));
const NAMES = ['Sara', 'Omid', 'Lena'];

const open = (path, options) => site.open(path, { origin: localhostOf(site.server), ...options });
const storedPlayer = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('hellapagos.player')));
const hasCookie = (page) => until(async () => (await page.context().cookies()).length === 1, 'the cookie');
const pressProvider = (page) => page.getByRole('button', { name: /Harbour/ }).click();

async function seatInTournament(player, conditions) {
  const { api, signUp } = site.server;
  const organiser = await signUp('Organiser');
  const plan = { name: 'Open', table_size: 3, timers: { choose: 600 }, conditions };
  const { id } = await api('POST', '/v1/tournaments', { player: organiser, body: plan });
  const send = (sender, body) => api('POST', `/v1/tournaments/${id}/commands`, { player: sender, body });
  await send(player, { type: 'join' });
  await send(organiser, { type: 'add_bots', count: 2 });
  await send(organiser, { type: 'start' });
  const game = await until(async () => (await api('GET', '/v1/me/games', { player })).games[0]);
  return tableAt(site.server, game.id);
}

/** Each keeps the page's player, and gives what signs in on the sign-in page. */
const WAYS = {
  async 'a passkey'(page) {
    const passkeys = await keepWithPasskey(page);
    return async (other) => (await plugInAuthenticator(other, passkeys), press(other, en['sign_in.passkey']));
  },
  async 'the provider'(page) {
    await pressProvider(page);
    await page.getByText(en['keep.added']).waitFor();
    return pressProvider;
  },
  async 'a recovery code'(page) {
    await press(page, en['keep.code']);
    const code = await page.locator('.recovery-code').inputValue();
    await screenshot(page, 'recovery-code');
    return async (other) => {
      await other.getByLabel(en['method.recovery']).fill(`  ${code.toLowerCase()} `);
      await press(other, en['sign_in.code']);
    };
  },
};

const CONDITIONS_MET = { 'a passkey': { signed_in: true }, 'the provider': { signed_in: true, provider: true } };

for (const [way, keep] of Object.entries(WAYS)) {
  test(`all storage is lost in mid-tournament, and ${way} leads back to the seat`, async () => {
    const player = await site.server.signUp('Sara');
    const first = await open('/account', { player });
    const signIn = await keep(first);
    await first.locator('.methods li').waitFor({ state: 'attached' });
    await first.context().close();
    const table = await seatInTournament(player, CONDITIONS_MET[way]);

    const page = await open(table.path);
    await press(page, en['lost.ask']);
    await page.getByRole('link', { name: en['sign_in.title'] }).click();
    await signIn(page);
    await option(page, 'build').click();
    await until(async () => (await table.view(player)).step > 1, 'the move');
    const { rounds } = await site.server.api('GET', `/v1/games/${table.id}/history`, { player });
    assert.deepEqual(rounds[0].moves[0].move, { actions: ['build'] });
    assert.equal((await storedPlayer(page)).id, player.id);
  });
}

test('a passkey’s answer works once, for its own challenge, and not after its removal', async () => {
  const page = await open('/account', { player: await site.server.signUp('Sara') });
  const passkeys = await keepWithPasskey(page);
  const other = await open('/sign-in', { allow: [/403/] });
  await plugInAuthenticator(other, passkeys);
  const sent = other.waitForRequest('**/v1/sign-in/passkey');
  await press(other, en['sign_in.passkey']);
  const body = (await sent).postDataJSON();
  await other.getByText('Welcome back').waitFor();

  const post = (path, data) => page.request.post(path, { data }).then((reply) => reply.json());
  assert.equal((await post('/v1/sign-in/passkey', body)).reason, 'sign_in_expired');
  const { ceremony } = await post('/v1/sign-in/passkey/begin');
  assert.equal((await post('/v1/sign-in/passkey', { ...body, ceremony })).reason, 'passkey_refused');

  await press(page, en['account.remove']);
  await page.getByRole('dialog').getByRole('button', { name: en['account.remove'] }).click();
  await page.locator('.methods').waitFor({ state: 'detached' });
  await other.goto('/sign-in');
  await press(other, en['sign_in.passkey']);
  await other.getByText(en['error.reason.unknown_passkey']).waitFor();
});

test('signing in over another guest asks first, and both outlast the clearing of storage', async () => {
  const [guest, kept] = await Promise.all(['Omid', 'Sara'].map(site.server.signUp));
  const { code } = await site.server.api('POST', '/v1/me/recovery-code', { player: kept });
  const page = await open('/sign-in', { player: guest, language: 'fa' });
  await page.getByLabel(fa['method.recovery']).fill(code);
  await screenshot(page, 'sign-in-fa');
  await assertAccessible(page);
  await press(page, fa['sign_in.code']);
  await press(page, fa['common.cancel']);
  assert.equal((await storedPlayer(page)).id, guest.id);
  await press(page, fa['sign_in.code']);
  await press(page, fa['sign_in.switch_yes']);
  await until(async () => (await page.context().cookies())[0]?.value.includes(kept.token), 'the cookie');

  await page.evaluate(() => localStorage.clear());
  await page.goto('/account');
  await page.locator('.methods').waitFor();
  assert.equal((await storedPlayer(page)).id, kept.id);
  await screenshot(page, 'account-fa', { fullPage: true });
  await assertAccessible(page);
  await page.getByRole('button', { name: /Omid/ }).click();
  await until(async () => (await storedPlayer(page)).id === guest.id);
});

test('a page of another origin gets nothing from the cookie, and can’t replace it', async () => {
  const [player, other] = await Promise.all(['Sara', 'Omid'].map(site.server.signUp));
  const page = await open('/', { player, allow: [/CORS|Failed to load/] });
  await hasCookie(page);
  const before = await page.context().cookies();
  assert.deepEqual([before[0].httpOnly, before[0].sameSite, before[0].path], [true, 'Strict', '/v1/cookie/tokens']);
  assert.equal(await page.evaluate(() => document.cookie), '');

  // Another port of the same host is the same site, so the browser does send the cookie.
  await page.goto(provider.url.replace('127.0.0.1', 'localhost'));
  const url = `${localhostOf(site.server)}/v1/cookie`;
  const answered = page.waitForResponse(`${url}/tokens`);
  await page.evaluate(
    (to) => fetch(to, { method: 'POST', mode: 'no-cors', credentials: 'include' }).catch(() => {}),
    `${url}/tokens`,
  );
  assert.equal((await answered).status(), 403);
  const put = { method: 'PUT', credentials: 'include', body: JSON.stringify({ tokens: [other.token] }) };
  await assert.rejects(page.evaluate(([to, init]) => fetch(to, init), [url, put]));
  assert.deepEqual(await page.context().cookies(), before);
});

test('signing others out survives a lost reply and a reload, and the other device says so', async () => {
  const player = await site.server.signUp('Sara');
  const allow = [/Failed to load|WebSocket/];
  const other = await open('/', { player, allow });
  const page = await open('/account', { player, allow });
  let lost = 0;
  await page.route('**/sign-out-others', async (route) => (await route.fetch(), await route.abort(), lost++));
  await press(page, en['account.sign_out_others']);
  await other.getByText(en['account.signed_out']).waitFor();
  await until(() => lost > 0);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.reload();
  const renewed = await until(async () =>
    (await storedPlayer(page))?.token !== player.token ? storedPlayer(page) : null,
  );
  assert.equal((await site.server.api('GET', '/v1/me', { player: renewed })).id, player.id);
  await page.getByLabel(en['name.label']).waitFor();
  await other.reload();
  await other.getByText(en['account.signed_out']).waitFor();
  await screenshot(other, 'signed-out');
});

test('a new device lists the player’s games, is offered to keep them, and takes a new name and the export', async () => {
  const over = await deal(site.server, NAMES, { options: { max_rounds: 1 } });
  const [player] = over.players;
  while ((await over.view()).phase !== 'over') await over.move(over.players);
  const live = await site.server.api('POST', '/v1/games', { player, body: { bots: ['easy'] } });
  const page = await open('/', { player });
  await page.locator(`a[href="/g/${live.id}"]`).waitFor();
  await page.getByRole('link', { name: en['games.title'] }).click();
  await page.locator('.own-games').waitFor();
  const links = await page.locator('.own-games a').evaluateAll((all) => all.map((link) => link.pathname));
  assert.deepEqual(links, [`/g/${live.id}`, `${over.path}/replay`]);
  await screenshot(page, 'my-games');
  await assertAccessible(page);

  await page.goto(over.path);
  await page.getByText(en['keep.offer']).waitFor();
  await screenshot(page, 'keep-offer');
  await press(page, en['keep.title']);
  await press(page, en['keep.code']);
  await page.locator('.recovery-code').waitFor();

  const second = await open('/account', { player });
  await second.getByLabel(en['name.label']).fill('Sara B');
  await press(second, en['account.rename']);
  await page.locator('.seats').getByText('Sara B').waitFor();
  await until(async () => (await storedPlayer(page)).name === 'Sara B');
  const [download] = await Promise.all([second.waitForEvent('download'), press(second, en['account.export'])]);
  const file = JSON.parse(readFileSync(await download.path(), 'utf8'));
  assert.deepEqual([file.player.name, file.player.first_name, file.games.length], ['Sara B', 'Sara', 2]);
});
