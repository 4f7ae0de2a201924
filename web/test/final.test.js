// A final as it is broadcast, and its replay.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { createCup, expelFirst, playOut, scriptedFeed } from './events.js';
import { assertAccessible, DESKTOP, screenshot, useSite } from './harness.js';

const site = useSite();
const get = (path) => site.server.api('GET', path);
const FULL_HD = { width: 1920, height: 1080 };
const LONG_NAMES = [
  'Maximiliane von Hohenzollern-Sigmaringen',
  'Venkatanarasimharajuvaripeta Subramanian',
  'María de los Ángeles Fernández Gutiérrez',
  'Oluwafunmilayo Adebayo-Ogunlesi',
  'Wolfeschlegelsteinhausen the Younger',
  'سید محمدحسین طباطبایی‌نژاد اصفهانی',
  'فاطمه‌السادات میرعبدالباقی کاشانی',
  'Aleksandra Konstantinovna Preobrazhenskaya',
  'Christopher Featherstonehaugh III',
  'Nguyễn Thị Phương Thảo Hoàng Long',
];

/** The words that are cut off, or broken between lines anywhere but at a hyphen. */
const unreadableWords = (page, selector) =>
  page.locator(selector).evaluateAll((elements) => {
    const isCutBy = (box, parent) => {
      const edge = parent.getBoundingClientRect();
      const outside = box.left < edge.left - 1 || box.right > edge.right + 1 || box.bottom > edge.bottom + 4;
      return outside && (getComputedStyle(parent).overflowX !== 'visible' || parent.matches('.seat'));
    };
    const isCut = (box, parent) =>
      parent !== document.body && (isCutBy(box, parent) || isCut(box, parent.parentElement));
    return elements.flatMap((element) => {
      const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
      return texts.flatMap((text) =>
        [...text.data.matchAll(/[^\s-]+/g)].flatMap(({ 0: word, index }) => {
          const range = new Range();
          range.setStart(text, index);
          range.setEnd(text, index + word.length);
          const boxes = [...range.getClientRects()].filter((box) => box.width > 0);
          const broken = new Set(boxes.map((box) => Math.round(box.top / 6))).size > 1;
          return broken || boxes.some((box) => isCut(box, element)) ? word : [];
        }),
      );
    });
  });

test('a final of ten long names is told on the overlay, the channel and its page, up to the champion', async () => {
  const cup = await createCup(site.server, LONG_NAMES, {
    name: 'The Winter Open of the Northern Islands',
    table_size: 10,
    chat_on_air: true,
    options: { boat_wood: 4, boat_seats: 4, max_rounds: 2 },
    stages: [{ format: 'final', games: 2, extra_games: 0 }],
  });
  const entry = await site.open(`/t/${cup.id}`, { player: cup.players[0] });
  await entry.getByText('Table chat is on air and in replays').waitFor();
  await entry.close();
  await cup.send({ type: 'start' });
  const { seats, winners } = await playOut((await cup.tables(1))[0]);
  const [second] = await cup.tables(2);
  const leaders = winners.map((seat) => seats[seat].name).sort();
  assert.equal(leaders.length, 4);

  const pages = [];
  for (const [path, viewport] of [
    [`/embed/t/${cup.id}/overlay`, FULL_HD],
    [`/t/${cup.id}/channel`],
    [`/t/${cup.id}`],
  ]) {
    const page = await site.open(path, { viewport });
    await page.getByRole('heading', { name: 'Final: game 2 of 2' }).waitFor();
    const rows = page.locator('.series li');
    assert.deepEqual((await rows.locator('.series-name').allTextContents()).slice(0, 4).sort(), leaders);
    assert.deepEqual(
      await rows.locator('b').allTextContents(),
      [...'1111000000'].map((wins) => `Wins: ${wins}`),
    );
    assert.deepEqual((await rows.locator('small').allTextContents()).slice(0, 4), [
      'One more win takes the title',
      ...Array(3).fill('Must take the lead alone'),
    ]);
    assert.deepEqual(await unreadableWords(page, '.series bdi'), []);
    await assertAccessible(page);
    await screenshot(page, `final-${pages.length}`, { fullPage: true });
    pages.push(page);
  }

  const channelNow = { ...(await get(`/v1/tournaments/${cup.id}`)), delay: 60, following: { round: 2, table: 1 } };
  const lines = ['Build, and we all get out of here.', 'من دیدم چه کسی آب را برداشت.', 'Trust me. Have I ever lied?'];
  for (const [seat, text] of lines.entries()) await second.send(second.players[seat], { type: 'say', text });
  await expelFirst(second);
  await playOut(second);
  for (const page of pages.slice(0, 2)) await page.locator('.watch-champion').waitFor();
  const { name } = (await get(`/v1/tournaments/${cup.id}`)).champion;
  for (const [number, page] of pages.slice(0, 2).entries()) {
    assert.equal(await page.locator('.watch-champion strong').textContent(), name);
    assert.deepEqual(await unreadableWords(page, '.watch-champion bdi'), []);
    await assertAccessible(page);
    await screenshot(page, `champion-${number}`);
  }
  await Promise.all(pages.map((page) => page.close()));

  const { moments } = await get(`/v1/games/${second.id}/replay?seat=all`);
  const talk = { game: second.id, messages: (await get(`/v1/games/${second.id}/replay/chat`)).messages };
  const { view, moves } = moments[1];
  for (const [path, language, viewport] of [
    [`/embed/t/${cup.id}/overlay`, 'en', FULL_HD],
    [`/embed/t/${cup.id}/overlay`, 'fa', FULL_HD],
    [`/t/${cup.id}/channel`, 'en', DESKTOP],
  ]) {
    const feed = scriptedFeed([
      ['view', view],
      ['talk', talk],
      ['tournament', { ...channelNow, standings: [] }],
    ]);
    const page = await site.open(path + feed.fragment, { language, viewport, prepare: feed.prepare });
    await feed.freeze(page);
    feed.more([
      ['moves', { game: second.id, step: view.step, round: view.round, phase: view.phase, moves }],
      ['view', moments[2].view],
    ]);
    await page.locator('.vote-picture').waitFor();
    assert.equal(await page.locator('.vote-picture').first().locator('.vote-arrow').count(), 10);
    const names =
      viewport === FULL_HD ? '.seat .who, .seat .words, .series bdi, h1 bdi' : '.watch-moves :is(bdi, span)';
    await page.locator('.watch-log').evaluateAll((logs) => logs.forEach((log) => (log.style.maxBlockSize = 'none')));
    assert.deepEqual(await unreadableWords(page, names), []);
    await screenshot(page, `final-${viewport.width}-${language}`, { omitBackground: true, fullPage: true });

    assert.deepEqual(await page.locator('.watch-talk li bdi:not(.who)').allTextContents(), lines);
    feed.more([['talk', { ...talk, messages: talk.messages.slice(1) }]]);
    await page.getByText(lines[0]).waitFor({ state: 'detached' });
    await page.close();
  }
});

test('a replay has its talk, turning points, ballots and charts, and a command that checks the deal', async () => {
  const plan = { chat_on_air: true, table_size: 4, stages: [{ format: 'swiss', rounds: 1 }] };
  const cup = await createCup(site.server, ['Sara', 'Omid', 'Lena', 'Kwame'], plan);
  const entry = await site.open(`/t/${cup.id}`);
  await entry.locator('.tour-own').getByText('What you say at a table is shown on the caster’s feed').waitFor();
  await cup.send({ type: 'start' });
  const [table] = await cup.tables(1);
  await table.send(table.players[1], { type: 'say', text: '<i>Nobody</i> gets voted out' });
  await expelFirst(table);
  await table.send(table.players[1], { type: 'say', phrase: 'sorry' });
  await playOut(table);
  await entry.locator('.tour-champion').or(entry.getByText('no champion')).waitFor();

  const page = await site.open(`/g/${table.id}/replay`, { viewport: DESKTOP });
  const said = page.locator('.watch-talk-log li');
  await said.first().waitFor();
  assert.deepEqual(await said.allTextContents(), [`${table.players[1].name} <i>Nobody</i> gets voted out`]);
  await page.getByRole('button', { name: new RegExp(`(Expelled|Spared): .${table.players[0].name}`) }).click();
  await page.getByRole('heading', { name: 'Vote' }).waitFor();
  assert.equal(await page.locator('.vote-arrow').count(), 4);
  assert.deepEqual(await page.locator('.vote-seat b').allTextContents(), ['3', '1']);
  await assertAccessible(page);
  await screenshot(page, 'replay-desktop', { fullPage: true });

  await page.getByLabel('Point of view').focus();
  await page.getByLabel('Point of view').selectOption('1');
  await page.locator('.seat.mine').waitFor();
  await page.keyboard.press('ArrowRight');
  await page.waitForURL(/seat=1&step=3/);
  assert.equal(await said.count(), 2);
  await page.keyboard.press('Shift+ArrowLeft');
  await page.waitForURL(/seat=1&step=2/);

  const { moments } = await get(`/v1/games/${table.id}/replay`);
  const wood = moments.filter(({ view }) => ['choose', 'over'].includes(view.phase)).map(({ view }) => view.wood);
  const charts = page.locator('.replay-charts figure [role=img]');
  assert.equal(await charts.count(), 1 + 4);
  assert.ok(
    (await charts.first().getAttribute('aria-label')).includes(new Intl.ListFormat('en').format(wood.map(String))),
  );

  const [, ...words] = (await page.locator('.replay-command').textContent()).split(' ');
  assert.ok(words.includes('--tournament-seed'));
  const input = await (await fetch(`${site.server.url}/v1/games/${table.id}/record`)).text();
  execFileSync(site.server.program, [...words.slice(0, -1), '-'], { input });

  const phone = await site.open(`/g/${table.id}/replay?step=2`, { language: 'fa', theme: 'dark' });
  await phone.locator('.vote-picture').waitFor();
  await assertAccessible(phone);
  await screenshot(phone, 'replay-phone', { fullPage: true });
});
