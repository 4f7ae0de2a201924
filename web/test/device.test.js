// What a page asks of the phone that it runs on, and what the phone does to it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useSite } from './harness.js';
import { atStep, deal, gather, linkIs, option, press, setHidden, tableAt, wordsIn } from './tables.js';

const site = useSite();
const en = await wordsIn('en');
const NAMES = ['Sara', 'Omid', 'Lena'];

test('a hidden tab notifies its player once of each move that is due', async () => {
  const table = await deal(site.server, NAMES, { options: { water: 5, food: 5 } });
  async function prepare(context) {
    await context.grantPermissions(['notifications']);
    // Headless Chromium shows nothing, so this notes what the real class is asked for.
    await context.addInitScript(() => {
      window.notices = [];
      window.Notification = class extends Notification {
        constructor(...parts) {
          super(...parts);
          window.notices.push(this);
        }
        close() {
          this.closed = true;
          super.close();
        }
      };
    });
  }
  const page = await site.open(table.path, { player: table.players[0], prepare });
  const notices = () =>
    page.evaluate(() => window.notices.map(({ title, body, closed }) => [title, body, Boolean(closed)]));
  await option(page, 'build').click();
  await table.moveOf(table.players[0]);
  await page.locator('.sent[data-state=sent]').waitFor();
  await setHidden(page, true);
  assert.deepEqual(await notices(), []);

  await table.move(table.players.slice(1));
  await atStep(page, 2);
  await table.move(table.players.slice(1, 2));
  await page.locator('.moved').waitFor();
  assert.deepEqual(await notices(), [[en['game.your_move'], en['phase.vote'], false]]);
  assert.match(await page.title(), /🔔/);
  await setHidden(page, false);
  assert.deepEqual(await notices(), [[en['game.your_move'], en['phase.vote'], true]]);
});

test('the share sheet and the QR code hold a link that seats a guest who gives only a name', async (t) => {
  const table = await gather(site.server, NAMES);
  // Chromium on Linux has no share sheet. This one is dismissed, as people often do.
  const prepare = (context) =>
    context.addInitScript(() => {
      navigator.share = (data) => {
        window.shared = { ...data, byGesture: navigator.userActivation.isActive };
        return Promise.reject(new DOMException('Share canceled', 'AbortError'));
      };
    });
  const host = await site.open(table.path, { player: table.players[0], prepare });
  await press(host, en['share.share']);
  const url = site.server.url + table.path;
  assert.deepEqual(await host.evaluate(() => window.shared), { url, byGesture: true });
  assert.equal(await host.locator('#toasts').textContent(), '');
  const drawn = await host.locator('.qr').evaluate((image) => image.decode().then(() => image.src));
  assert.equal(new URL(drawn).searchParams.get('text'), url);

  const began = performance.now();
  const guest = await site.open(url);
  await guest.getByLabel(en['name.label']).fill('Kai');
  await guest.keyboard.press('Enter');
  await guest.getByText(en['lobby.waiting']).waitFor();
  t.diagnostic(`seated ${Math.round(performance.now() - began)} ms after the link`);
});

test('a phone that sleeps between two rounds wakes at its next table', async () => {
  const { api, signUp } = site.server;
  const players = await Promise.all(NAMES.map(signUp));
  const [sleeper] = players;
  const stages = [{ format: 'swiss', rounds: 2 }];
  const plan = { name: 'Open', table_size: 3, options: { max_rounds: 1 }, timers: { choose: 600, vote: 600 }, stages };
  const { id } = await api('POST', '/v1/tournaments', { player: sleeper, body: plan });
  const send = (player, type) => api('POST', `/v1/tournaments/${id}/commands`, { player, body: { type } });
  for (const player of players) await send(player, 'join');
  await send(sleeper, 'start');
  const tableAfter = async (last) => {
    const mine = async () => (await api('GET', '/v1/me/tables', { player: sleeper })).tables;
    return tableAt(site.server, (await until(async () => (await mine()).find(({ game }) => game !== last))).game);
  };
  const first = await tableAfter();

  // The sockets of a phone that sleeps die without a word to the page.
  let generation = 0;
  const prepare = (context) =>
    context.routeWebSocket(/socket/, (socket) => {
      const own = generation;
      socket.connectToServer().onMessage((message) => own === generation && socket.send(message));
    });
  const page = await site.open(first.path, { player: sleeper, prepare });
  await atStep(page, 1);
  await page.locator('[data-link=socket]').waitFor();
  await setHidden(page, true);
  generation++;
  const lifecycle = await page.context().newCDPSession(page);
  await lifecycle.send('Page.setWebLifecycleState', { state: 'frozen' });
  await until(async () => (await first.move(players), (await first.view()).phase === 'over'));
  const second = await tableAfter(first.id);
  assert.equal(new URL(page.url()).pathname, first.path);

  await lifecycle.send('Page.setWebLifecycleState', { state: 'active' });
  await setHidden(page, false);
  await page.waitForURL(`**${second.path}`);
  await option(page, 'water').click();
  assert.deepEqual(await second.moveOf(sleeper), { actions: ['water'] });
});

test('a tab says that it is hidden, and has a new socket once it is shown', async () => {
  const table = await deal(site.server, NAMES);
  const sockets = [];
  const record = (socket) => {
    const frames = [];
    sockets.push(frames);
    socket.on('framesent', ({ payload }) => frames.push(JSON.parse(payload).type));
  };
  const prepare = (context) => context.on('page', (page) => page.on('websocket', record));
  const page = await site.open(table.path, { player: table.players[0], prepare });
  await linkIs(page, 'socket');
  await setHidden(page, true);
  await until(() => sockets.at(-1).includes('hidden'), 'the word that it is hidden');
  await setHidden(page, false);
  await until(() => sockets.at(-1).length > 0 && !sockets.at(-1).includes('hidden'), 'a new socket');
});

test('no template’s name breaks in two on a phone', async () => {
  const page = await site.open('/tournaments/new', { player: await site.server.signUp('Host') });
  const lines = await page.getByText(en['tour.template.championship'], { exact: true }).evaluate((name) => {
    const range = document.createRange();
    range.selectNodeContents(name);
    return range.getClientRects().length;
  });
  assert.equal(lines, 1);
});
