// A tournament's page stays true when names go, and when nothing can be pushed to it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useSite } from './harness.js';

const site = useSite();
/** Chromium itself logs each request that fails. */
const allow = [/Failed to load resource/, /WebSocket connection/];

async function eventOf(...names) {
  const owner = await site.server.signUp('Organiser');
  const { id } = await site.server.api('POST', '/v1/tournaments', { player: owner, body: { name: 'Open' } });
  const post = (player, path, body) => site.server.api('POST', `/v1/tournaments/${id}/${path}`, { player, body });
  const players = [];
  for (const name of names) {
    players.push(await site.server.signUp(name));
    await post(players.at(-1), 'commands', { type: 'join' });
  }
  return { path: `/t/${id}`, owner, players, post };
}

/** Closes every socket at once, and answers every event stream with a refusal. */
const withNoPushes = (refuse) => async (context) => {
  await context.routeWebSocket(/socket/, (socket) => socket.close());
  await context.route('**/v1/stream', refuse);
};

test('a hidden name leaves chat lines that are older than a push', async () => {
  const event = await eventOf('Rudeword', 'Sara');
  const [rude, sara] = event.players;
  const page = await site.open(event.path, { player: sara });
  const log = page.getByRole('log');
  await event.post(rude, 'chat', { text: 'First' });
  await log.getByText('Rudeword').waitFor();
  for (let line = 1; line <= 35; line++) {
    await event.post(sara, 'chat', { text: `Line ${line}.` });
    if (line % 20 === 0 || line === 35) await log.getByText(`Line ${line}.`).waitFor();
  }
  assert.equal(await log.getByText('Rudeword').count(), 1);

  await event.post(event.owner, 'commands', { type: 'hide_name', entrant: 1 });
  await log.getByText('Rudeword').waitFor({ state: 'detached' });
  await log.getByText('Line 35.').waitFor();
});

test('with no socket and no stream, the event’s chat is asked for', async () => {
  const event = await eventOf('Sara');
  const prepare = withNoPushes((route) => route.abort());
  const page = await site.open(event.path, { player: event.players[0], prepare, allow });
  await event.post(event.owner, 'chat', { text: 'Welcome' });
  await page.getByRole('log').getByText('Welcome').waitFor();
});

test('a page that is turned away stays away as long as it is told to', async () => {
  const event = await eventOf();
  const tries = [];
  const prepare = withNoPushes((route) => {
    tries.push(Date.now());
    return route.fulfill({ status: 503, headers: { 'Retry-After': '3' }, json: { code: 'unavailable' } });
  });
  await site.open(event.path, { prepare, allow });
  await until(() => tries.length >= 2, 'a second try');
  assert.ok(tries[1] - tries[0] >= 3000, `it came back after ${tries[1] - tries[0]} ms`);
});

test('the notice that the server isn’t answering goes once it answers, though nothing is pushed', async () => {
  const event = await eventOf();
  const page = await site.open(event.path, { player: await site.server.signUp('Sara'), allow });
  const look = /\/v1\/tournaments\/\w+\?min_version/;
  const join = page.getByRole('button', { name: 'Join', exact: true });
  // The look fails only after the entry has been pushed, as a later push would clear the notice too.
  await page.route(look, (route) => join.waitFor({ state: 'detached' }).then(() => route.abort()));
  await join.click();
  const notice = page.getByText('isn’t answering');
  await notice.waitFor();
  await page.unroute(look);
  await notice.waitFor({ state: 'detached' });
});
