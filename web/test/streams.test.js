// Stream pages where they are really used: many at once, in other sites, on a shared screen, and with a wrong clock.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { createCup, playOut } from './events.js';
import { assertAccessible, DESKTOP, until, useSite } from './harness.js';

const site = useSite();
const THREE = ['Sara', 'Omid', 'Lena'];

test('twelve stream pages play in one browser, and the site still opens', async () => {
  const cup = await createCup(site.server, THREE);
  await cup.send({ type: 'start' });
  const [[table], secret] = await Promise.all([cup.tables(1), cup.issueLink()]);
  const paths = [`/embed/t/${cup.id}/overlay`, `/t/${cup.id}/channel`, `/embed/t/${cup.id}`];
  const first = await site.open(`/embed/g/${table.id}`);
  const openToo = async (path) => {
    const page = await first.context().newPage();
    await page.goto(path);
    return page;
  };
  const [live, delayed] = [[first], []];
  for (let count = 0; count < 8; count++) live.push(await openToo(paths[count % paths.length]));
  for (const path of paths) delayed.push(await openToo(`${path}#${secret}`));
  for (const page of delayed) await page.getByText('1:00 behind').waitFor();
  await table.move(table.players.slice(0, 1));
  for (const page of live) await page.getByRole('img', { name: 'Has moved' }).waitFor();
  await (await openToo(`/t/${cup.id}`)).getByRole('cell', { name: 'Omid' }).waitFor();
});

test('a channel plays in a page of another origin', async (t) => {
  const cup = await createCup(site.server, THREE);
  const page = await site.open(`/t/${cup.id}/channel`, { viewport: DESKTOP });
  await page.getByRole('button', { name: 'Embed in a site' }).click();
  const snippet = await page.getByRole('textbox', { name: 'Code to embed' }).inputValue();
  const blog = createServer((_, reply) =>
    reply.setHeader('Content-Type', 'text/html').end(`<link rel="icon" href="data:,">${snippet}`),
  );
  await once(blog.listen(0, '127.0.0.1'), 'listening');
  t.after(() => blog.close().closeAllConnections());

  await page.goto(`http://localhost:${blog.address().port}/`);
  const frame = page.frameLocator('iframe');
  await frame.getByRole('heading', { name: 'Starting soon' }).waitFor();
  await cup.send({ type: 'start' });
  await frame.locator('.seat').getByText('Lena').waitFor();
});

test('a viewer whose clock is ten minutes off sees the table’s own time', async () => {
  const cup = await createCup(site.server, THREE, { timers: { choose: 300 } });
  await cup.send({ type: 'start' });
  const { deadline } = await (await cup.tables(1))[0].view();
  for (const minutes of [-10, 10]) {
    const prepare = (context) => context.clock.install({ time: Date.now() + minutes * 60_000 });
    const page = await site.open(`/embed/t/${cup.id}/overlay`, { viewport: DESKTOP, prepare });
    await page.locator('.clock').waitFor();
    assert.equal(Math.round(((await page.evaluate(() => Date.now())) - Date.now()) / 60_000), minutes);
    const [shownMinutes, shownSeconds] = (await page.locator('.clock').textContent()).split(':').map(Number);
    const error = shownMinutes * 60 + shownSeconds - (Date.parse(deadline) - Date.now()) / 1000;
    assert.ok(Math.abs(error) < 20, `the clock is ${error} s off`);
  }
});

test('a fragment that is no caster’s link leaves a channel public', async () => {
  const cup = await createCup(site.server, THREE);
  const page = await site.open('/');
  for (const [path, fragment] of [
    [`/t/${cup.id}/channel`, 'standings'],
    [`/embed/t/${cup.id}`, '_=_'],
    [`/embed/t/${cup.id}/overlay`, 'فینال'],
    [`/t/${cup.id}/desk`, 'TOP'],
  ]) {
    await page.goto(`${path}#${fragment}`);
    await page.getByRole('heading', { name: 'Starting soon' }).waitFor();
    assert.equal(await page.locator('.watch-badge.delayed').count(), 0);
  }
  await page.goto(`/t/${cup.id}/channel#${(await cup.issueLink()).slice(0, -1)}`);
  await page.getByText('This caster’s link is wrong').waitFor();
});

test('a caster’s desk shows no secret until it is asked to', async () => {
  const cup = await createCup(site.server, THREE);
  const secret = await cup.issueLink();
  const prepare = (context) => context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const desk = await site.open(`/t/${cup.id}/desk#${secret}`, { prepare });
  const overlay = desk.getByRole('textbox', { name: 'Overlay for OBS' });
  const assertMasked = async () => {
    await desk.getByText('1:00 behind').waitFor();
    assert.ok(!(desk.url() + (await desk.content())).includes(secret));
  };
  await assertMasked();
  await assertAccessible(desk);
  const address = `${site.server.url}/embed/t/${cup.id}/overlay#${secret}`;
  await desk.getByRole('button', { name: 'Copy: Overlay' }).click();
  await until(async () => (await desk.evaluate(() => navigator.clipboard.readText())) === address);
  assert.match(await overlay.inputValue(), /overlay#•+$/);
  await desk.getByRole('button', { name: 'Show: Overlay' }).click();
  assert.equal(await overlay.inputValue(), address);

  await desk.reload();
  await assertMasked();
  await desk.getByRole('button', { name: 'Channel', exact: true }).click();
  await desk.waitForURL(/channel$/);
  await assertMasked();
});

test('a channel shows a game’s end, and then the start of the next', async () => {
  const cup = await createCup(site.server, THREE, { options: { max_rounds: 1 } });
  await cup.send({ type: 'start' });
  const [first] = await cup.tables(1);
  const page = await site.open(`/t/${cup.id}/channel`);
  await page.getByText('Round 1, table 1').waitFor();
  await page.evaluate(() => {
    window.seen = new Set();
    const text = (selector) => document.querySelector(selector).textContent;
    const note = () => window.seen.add(`${text('.watch-facts span')}: ${text('.phase')}`);
    new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
  });
  await playOut(first);
  await page.getByText('Round 2, table 1').waitFor();
  assert.deepEqual((await page.evaluate(() => [...window.seen])).slice(-2), [
    'Round 1, table 1: Round 1 of 1 Game over',
    'Round 2, table 1: Round 1 of 1 Choose',
  ]);
});
