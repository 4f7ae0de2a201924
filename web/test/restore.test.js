// A server on the wrong data costs no guest their identity.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useSite } from './harness.js';
import { startServer } from './server.js';
import { deal, option } from './tables.js';

const site = useSite();
const allow = [/Failed to load resource/, /WebSocket connection/];
const storedPlayer = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('hellapagos.player')));

test('a guest who is refused by an empty installation is back once the data is', async (t) => {
  const table = await deal(site.server, ['Sara', 'Omid', 'Lena']);
  const page = await site.open('/', { player: table.players[0], allow });
  const empty = await startServer();
  t.after(empty.stop);
  await page.route('**/v1/**', async (route) => {
    const url = route.request().url().replace(site.server.url, empty.url);
    await route.fulfill({ response: await route.fetch({ url }) });
  });
  await page.goto(table.path);
  await until(async () => (await storedPlayer(page)) === null);

  // A guest made meanwhile is unknown to the right data, and gives way to the first.
  const stopgap = await empty.signUp('Sara');
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.evaluate((player) => localStorage.setItem('hellapagos.player', JSON.stringify(player)), {
    ...stopgap,
    renewed: Date.now(),
  });
  await page.goto(table.path);
  await option(page, 'build').waitFor();
  assert.equal((await storedPlayer(page)).id, table.players[0].id);
});
