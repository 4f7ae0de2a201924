// What a page keeps when its reader comes back to it, or it refreshes itself.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createCup, playOut } from './events.js';
import { assertAccessible, DESKTOP, screenshot, until, useSite } from './harness.js';
import { reservePort } from './ports.js';
import { deal } from './tables.js';

const ops = `127.0.0.1:${await reservePort()}`;
const site = useSite(['--ops-listen', ops]);

test('going back from a player returns to the same page of a list, and to its search', async () => {
  const people = Array.from({ length: 54 }, (_, number) => `Player ${number + 1}`);
  const plan = { table_size: 9, stages: [{ format: 'swiss', rounds: 1 }] };
  const cup = await createCup(site.server, people, plan);
  await cup.send({ type: 'start' });
  await Promise.all((await cup.tables(1)).map((table) => playOut(table)));
  await until(async () => (await site.server.api('GET', '/v1/leaderboard')).total === people.length);

  for (const [path, rank] of [
    ['/leaderboard', '51'],
    [`/t/${cup.id}`, '26'],
  ]) {
    const page = await site.open(path);
    const row = page.getByRole('row').filter({ has: page.locator('td.rank', { hasText: new RegExp(`^${rank}$`) }) });
    await page.getByRole('button', { name: 'Next' }).click();
    await row.waitFor();
    await assertAccessible(page);
    await row.getByRole('link').click();
    await page.getByRole('cell', { name: /(Won|Lost) \d of 9 boarded/ }).waitFor();
    await assertAccessible(page);
    await page.goBack();
    await row.waitFor();
    await page.getByRole('button', { name: 'Previous' }).click();
    await page.locator('td.rank', { hasText: /^1$/ }).waitFor();

    const found = page.getByRole('link', { name: 'Player 54' });
    await page.getByRole('searchbox').fill('Player 54');
    await until(async () => (await page.locator('td.rank').count()) === 1);
    await found.click();
    await page.waitForURL(/\/p\//);
    await page.goBack();
    await found.waitFor();
    assert.equal(await page.locator('td.rank').count(), 1);
  }
});

test('the operator’s page refreshes its figures, and keeps a search that is being typed', async () => {
  const prepare = (context) => context.clock.install();
  const page = await site.open(`http://${ops}/`, { viewport: DESKTOP, prepare });
  await page.getByRole('textbox').fill('half an addr');
  const before = await page.locator('#choose figcaption').textContent();
  const table = await deal(site.server, ['Sara', 'Omid', 'Lena']);
  await table.move(table.players);
  await until(async () => {
    await page.clock.fastForward(30_000);
    return (await page.locator('#choose figcaption').textContent()) !== before;
  });
  await page.keyboard.type('ess');
  assert.equal(await page.getByRole('textbox').inputValue(), 'half an address');

  await page.getByRole('textbox').fill(table.id);
  await page.keyboard.press('Enter');
  await page.getByRole('cell', { name: 'Lena', exact: true }).waitFor();
  await screenshot(page, 'operator');
});
