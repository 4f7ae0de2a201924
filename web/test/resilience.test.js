// Nothing is lost or stuck, whatever the device or the network does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { screenshot, until, useSite } from './harness.js';
import { startRelay } from './relay.js';
import { atStep, deal, linkIs, moveIs, option, press, setHidden, wordsIn } from './tables.js';

const site = useSite();
const en = await wordsIn('en');
const NAMES = ['Sara', 'Omid', 'Lena'];
/** Chromium itself logs each request that fails. */
const allow = [/Failed to load resource/, /WebSocket connection/];

const isPressed = (page, value) => option(page, value).and(page.locator('[aria-pressed=true]')).waitFor();
const hears = (page, text) => page.locator('.chat').getByText(text).waitFor({ state: 'attached' });

test('a reload and a second tab show the same move, chat and history', async () => {
  const table = await deal(site.server, NAMES, { preset: 'long', options: { boat_wood: 30, water: 9, food: 9 } });
  const [me, other] = table.players;
  for (let phase = 0; phase < 6; phase++) await table.move(table.players);
  await table.send(other, { type: 'say', text: 'Round four already' });
  const page = await site.open(table.path, { player: me });
  await option(page, 'food').click();
  await moveIs(page, 'sent');

  await page.reload();
  await isPressed(page, 'food');
  await hears(page, 'Round four already');
  await press(page, en['history.title']);
  await page.locator('.history .round').nth(3).waitFor({ state: 'attached' });
  await press(page, en['history.title']);

  const second = await page.context().newPage();
  await second.goto(table.path);
  await isPressed(second, 'food');
  await option(second, 'build').click();
  await isPressed(page, 'build');
  assert.deepEqual(await table.moveOf(me), { actions: ['build'] });
});

test('hidden tabs leave connections for the one in use, and say when a move is due', async (t) => {
  const relay = await startRelay(site.server);
  t.after(relay.stop);
  const table = await deal(site.server, NAMES);
  const tabs = [await site.open(table.path, { player: table.players[0], origin: relay.url, allow })];
  // With no WebSocket each tab wants a stream, and seven tabs would take more than the browser's six.
  while (tabs.length < 7) {
    await linkIs(tabs.at(-1), 'stream');
    await setHidden(tabs.at(-1), true);
    tabs.push(await tabs[0].context().newPage());
    await tabs.at(-1).goto(table.path);
  }
  await until(async () => (await tabs[0].title()).includes(en['game.your_move']));
  await option(tabs.at(-1), 'build').click();
  await moveIs(tabs.at(-1), 'sent');
  await until(async () => !(await tabs[0].title()).includes(en['game.your_move']));
});

test('a phone that slept through two phases, on a socket that died unnoticed, catches up and plays on', async () => {
  const table = await deal(site.server, NAMES);
  const [me, ...others] = table.players;
  let deaf = false;
  const prepare = async (context) => {
    await context.clock.install();
    await context.routeWebSocket(/socket/, (socket) => {
      const lostInSleep = !deaf;
      socket.connectToServer().onMessage((frame) => (deaf && lostInSleep) || socket.send(frame));
    });
  };
  const page = await site.open(table.path, { player: me, prepare });
  await linkIs(page, 'socket');

  deaf = true;
  await table.send(me, { type: 'leave' });
  await table.move(others);
  await table.send(others[0], { type: 'say', text: 'Wake up' });
  await table.move(others);
  await atStep(page, 1);
  await page.clock.fastForward(20_000);

  await atStep(page, 3);
  await hears(page, 'Wake up');
  await page.locator('.history').getByText(en['story.missed']).waitFor({ state: 'attached' });
  await screenshot(page, 'away');
  await press(page, en['dock.back']);
  await page.getByText(en['dock.away']).waitFor({ state: 'detached' });
  await option(page, 'build').click();
  await table.moveOf(me);
});

for (const minutes of [10, -10]) {
  test(`the clock is right on a device that is ${minutes} minutes off`, async () => {
    const table = await deal(site.server, NAMES, { timers: { choose: 300 } });
    const prepare = (context) => context.clock.install({ time: Date.now() + minutes * 60_000 });
    const page = await site.open(table.path, { player: table.players[0], prepare });
    await page.locator('.clock').waitFor();
    const [shownMinutes, shownSeconds] = (await page.locator('.clock').textContent()).split(':').map(Number);
    const left = (Date.parse((await table.view()).deadline) - Date.now()) / 1000;
    assert.ok(Math.abs(shownMinutes * 60 + shownSeconds - left) < 20, `${shownMinutes}:${shownSeconds} for ${left} s`);
    await option(page, 'build').click();
    await moveIs(page, 'sent');
  });
}

test('a move made while the server is dead lands when it is back', async () => {
  const table = await deal(site.server, NAMES);
  const [me, ...others] = table.players;
  const page = await site.open(table.path, { player: me, allow });
  await table.move(others);
  await linkIs(page, 'socket');

  await site.server.kill();
  try {
    await page.getByText(en['game.reconnecting']).waitFor();
    await option(page, 'sabotage').click();
    await moveIs(page, 'unsent');
    await screenshot(page, 'unsent');
  } finally {
    await site.server.start();
  }
  await atStep(page, 2);
  await page
    .locator('.recap')
    .getByText(/Sara (sabotages|tries sabotage)/)
    .waitFor();
  await linkIs(page, 'socket');
});

const OUTAGES = {
  offline: { begin: (page) => page.context().setOffline(true), end: (page) => page.context().setOffline(false) },
  'across kill -9': { begin: () => site.server.kill(), end: () => site.server.start() },
};
for (const [name, outage] of Object.entries(OUTAGES)) {
  test(`only the last choice and the last ballot are played, ${name}`, async () => {
    const table = await deal(site.server, NAMES, { preset: 'long' });
    const [me, ...others] = table.players;
    const page = await site.open(table.path, { player: me, allow });
    const { you } = await table.view(me);
    /** The others have moved, so whichever move arrives first closes the phase. */
    async function tapDuringOutage(step, values) {
      await table.move(others);
      await atStep(page, step);
      await linkIs(page, 'socket');
      await outage.begin(page);
      try {
        for (const value of values) {
          await option(page, value).click();
          await isPressed(page, value);
        }
      } finally {
        await outage.end(page);
      }
      await atStep(page, step + 1);
    }
    await tapDuringOutage(1, ['sabotage', 'build', 'food', 'build']);
    await tapDuringOutage(2, [(you.seat + 1) % 3, 'no']);

    const { happenings } = (await table.view()).story[0];
    assert.equal(happenings.find(({ kind, seat }) => kind === 'act' && seat === you.seat).action, 'build');
    assert.equal(happenings.find(({ kind }) => kind === 'vote').yes, undefined);
    assert.equal(await page.getByText(en['error.stale_step']).count(), 0);
  });
}

test('a page whose socket fails once, just before the server is back, returns to a socket', async () => {
  const table = await deal(site.server, NAMES);
  const sockets = [];
  const prepare = (context) =>
    context.routeWebSocket(/socket/, (socket) => {
      sockets.push(socket);
      if (sockets.length === 2) socket.close();
      else socket.connectToServer();
    });
  const page = await site.open(table.path, { player: table.players[0], prepare });
  await linkIs(page, 'socket');

  await sockets[0].close();
  await until(() => sockets.length === 3, 'a third socket');
  await linkIs(page, 'socket');
});

test('with 2 s of latency and no WebSocket it uses SSE, then polling, and a move is unsent until acknowledged', async (t) => {
  const relay = await startRelay(site.server);
  t.after(relay.stop);
  relay.latencyMs = 2000;
  const table = await deal(site.server, NAMES);
  const [me, ...others] = table.players;
  const page = await site.open(table.path, { player: me, origin: relay.url, allow });
  await linkIs(page, 'stream');
  const states = await page.locator('.sent').evaluateHandle((status) => {
    const seen = [];
    new MutationObserver(() => seen.push(status.dataset.state)).observe(status, { attributes: true });
    return seen;
  });
  await option(page, 'build').click();
  await moveIs(page, 'sent');
  assert.deepEqual([...new Set(await states.jsonValue())].filter(Boolean), ['unsent', 'sent']);

  relay.cutStreams();
  await linkIs(page, 'polling');
  await table.send(others[0], { type: 'say', text: 'Still there?' });
  await table.move(others);
  await atStep(page, 2);
  await option(page, 'no').click();
  await hears(page, 'Still there?');
  await moveIs(page, 'sent');
  assert.deepEqual(await table.moveOf(me), { expel: null });
  await linkIs(page, 'polling');
});

test('an unsent move outlives a reload under one ID, and a later move still comes last', async (t) => {
  const relay = await startRelay(site.server);
  t.after(relay.stop);
  const table = await deal(site.server, NAMES);
  const [me] = table.players;
  const page = await site.open(table.path, { player: me, origin: relay.url, allow });
  relay.dropCommands = true;
  await option(page, 'water').click();
  await page.reload();
  await moveIs(page, 'unsent');
  await isPressed(page, 'water');

  Object.assign(relay, { dropCommands: false, dropReplies: true });
  assert.deepEqual(await table.moveOf(me), { actions: ['water'] });
  assert.equal(new Set(relay.commands.map(({ id }) => id)).size, 1);
  await option(page, 'food').click();
  relay.dropReplies = false;
  await moveIs(page, 'sent');
  assert.deepEqual(await table.moveOf(me), { actions: ['food'] });
});
