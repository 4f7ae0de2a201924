// The table explains itself: warnings, abilities, tie-breaks, and the order of a round.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { framesBetween } from '../static/js/table/frames.js';
import { assertAccessible, screenshot, until, useSite } from './harness.js';
import { atStep, deal, linkIs, moveIs, option, paceBeats, press, wordsIn } from './tables.js';

const site = useSite();
const en = await wordsIn('en');
const TEN = ['Sara', 'Omid', 'Lena', 'Kian', 'Mina', 'Theo', 'Ava', 'Ben', 'Cleo', 'Dara'];
const deck = (counts) => ({ water: 0, food: 0, boat: 0, storm: 0, ...counts });

/** Deals until the characters are at one table, and gives it with `as`, the player of each character. */
async function dealWith(characters, names, settings) {
  return until(async () => {
    const table = await deal(site.server, names, settings);
    const { seats } = await table.view();
    const as = Object.fromEntries(
      seats.map(({ character, player }) => [character, table.players.find(({ id }) => id === player)]),
    );
    return characters.every((character) => as[character]) && { ...table, as, seats };
  });
}

test('a fatal move is marked, and needs a second thought', async () => {
  const options = { life: 1, water: 0, food: 3, deck: deck({ water: 40 }) };
  const table = await dealWith(['elder'], TEN, { options });
  const page = await site.open(table.path, { player: table.as.elder });
  await option(page, 'build').getByText(en['choose.fatal']).waitFor();
  assert.equal(await option(page, 'water').locator('.badge').count(), 0);
  await screenshot(page, 'fatal');
  await option(page, 'build').click();
  await assertAccessible(page);
  await press(page, en['common.cancel']);
  assert.equal((await table.view(table.as.elder)).you.move, undefined);
  await option(page, 'build').click();
  await press(page, en['choose.fatal_yes']);
  assert.deepEqual(await table.moveOf(table.as.elder), { actions: ['build'] });
});

test('an athlete is warned of two actions that may not save them, and a risk is explained', async () => {
  const options = { life: 1, water: 3, food: 0, deck: deck({ water: 30, food: 10 }) };
  const { table, view } = await until(async () => {
    const dealt = await dealWith(['athlete'], TEN, { options });
    const seen = await dealt.view(dealt.as.athlete);
    return seen.you.legal.risky && { table: dealt, view: seen };
  });
  assert.deepEqual(view.you.legal.risky, ['food']);
  const page = await site.open(table.path, { player: table.as.athlete });
  await page.getByText(en['choose.risky_text']).waitFor();
  await press(page, en['coach.stop']);
  await page.getByText(`You are the Athlete. ${en['ability.athlete']}`).waitFor();
  await screenshot(page, 'risky');
  await page.getByLabel(en['choose.twice']).check();
  await option(page, 'water').click();
  await option(page, 'water').click();
  await page.getByRole('dialog', { name: en['choose.pair_title'] }).waitFor();
  assert.equal((await table.view(table.as.athlete)).you.move, undefined);
});

test('at a table of ten, abilities are offered and a tie-break is explained', async () => {
  const table = await dealWith(['athlete', 'drifter', 'lookout', 'diplomat'], TEN, {
    preset: 'long',
    options: { deck: deck({ boat: 40 }) },
  });
  const { athlete, drifter, lookout, diplomat } = table.as;
  const pages = await Promise.all([athlete, drifter, lookout].map((player) => site.open(table.path, { player })));
  for (const page of pages) await press(page, en['coach.stop']);
  await pages[0].getByLabel(en['choose.twice']).check();
  await option(pages[0], 'build').click();
  await option(pages[0], 'sabotage').click();
  assert.deepEqual(await table.moveOf(athlete), { actions: ['build', 'sabotage'] });
  const { hidden } = (await table.view(drifter)).you;
  await pages[1].getByLabel(`Become the ${en[`character.${hidden}`]}`).check();
  await option(pages[1], 'build').click();
  assert.deepEqual(await table.moveOf(drifter), { actions: ['build'], swap: true });
  await pages[2].getByText(en['table.next_island'], { exact: true }).waitFor();
  for (const [index, page] of pages.entries()) await screenshot(page, `ten-${index}`);

  await table.move(table.players.filter((player) => ![athlete, drifter, diplomat].includes(player)));
  await table.move([diplomat], 'water');
  const page = pages[2];
  await atStep(page, 2);
  await page.locator('.recap').getByText(en['ability.athlete']).first().waitFor();
  await page
    .locator('.recap')
    .getByText(`becomes the ${en[`character.${hidden}`]}`)
    .waitFor();
  await screenshot(page, 'ten-vote');
  await assertAccessible(page);

  // The diplomat built nothing and the lookout did, so an even split falls on the diplomat.
  const { seats } = await table.view();
  const seatOf = (player) => seats.findIndex((seat) => seat.player === player.id);
  const voters = table.players.filter(
    (player) => ![lookout, diplomat].includes(player) && seats[seatOf(player)].character !== 'elder',
  );
  assert.equal(await option(page, seatOf(diplomat)).locator('.built').textContent(), '0');
  assert.equal(await option(page, seatOf(drifter)).locator('.built').textContent(), '1');
  await option(page, seatOf(diplomat)).click();
  await moveIs(page, 'sent');
  const ballots = new Map([
    [diplomat, lookout],
    ...voters.slice(0, 6).map((player, index) => [player, index % 2 ? lookout : diplomat]),
  ]);
  for (const player of table.players.filter((other) => other !== lookout)) {
    await table.send(player, {
      type: 'vote',
      step: 2,
      expel: ballots.has(player) ? seatOf(ballots.get(player)) : null,
    });
  }
  await page.locator('.recap').getByText(`${diplomat.name} is voted out, but stays`).waitFor();
  await page
    .locator('.recap')
    .getByText(/tied\. A tie goes against whoever built least.*Diplomat: Survives/)
    .waitFor();
});

test('the lookout is shown no next round once the boat is ready', async () => {
  const table = await dealWith(['lookout'], TEN, { preset: 'long', options: { boat_wood: 1 } });
  const page = await site.open(table.path, { player: table.as.lookout });
  await page.locator('.foresight').waitFor();
  await table.move(table.players);
  await table.move(table.players);
  await atStep(page, 3);
  assert.equal(await page.locator('.foresight').textContent(), '');
});

test('a round plays out in order', async () => {
  const table = await deal(site.server, TEN.slice(0, 3), { options: { water: 9, food: 9, deck: deck({ storm: 40 }) } });
  const page = await site.open(table.path, { player: table.players[0], motion: true });
  await linkIs(page, 'socket');
  await paceBeats(page, 50);
  const told = await page.locator('.caption').evaluateHandle((caption) => {
    const texts = new Set();
    new MutationObserver(() => texts.add(caption.textContent)).observe(caption, { childList: true, subtree: true });
    return texts;
  });
  const captions = async () => {
    await page.locator('.caption').waitFor({ state: 'hidden' });
    return told.evaluate((texts) => [[...texts].join('\n').trim(), texts.clear()][0]);
  };
  await table.move(table.players);
  await atStep(page, 2);
  const { order, seats } = await table.view();
  const acts = order.map((seat) => `${seats[seat].name} adds 1 wood.*`).join('\n');
  assert.match(await captions(), new RegExp(`^The choices turn over.\n${acts}$`));
  await table.move(table.players);
  await atStep(page, 3);
  assert.match(await captions(), /^0 yes, \d no: nobody is expelled.*\nEveryone needs.*\nThe storm takes.*$/);
  assert.ok(await page.evaluate(() => window.pacedBeats > 0), 'paceBeats no longer knows the playback’s timer');
});

test('the frames of a playback add up to the next view, through whole games', async () => {
  const counts = ({ wood, seats }) => ({
    wood,
    seats: seats.map(({ life, water, food, status, character }) => [life, water, food, status, character]),
  });
  const actions = ['build', 'water', 'food', 'build', 'sabotage', 'build', 'water'];
  for (const preset of ['rulebook', 'long']) {
    const table = await deal(site.server, TEN, { preset, options: { boat_wood: 14, boat_seats: 2 } });
    for (let view = await table.view(); view.phase !== 'over'; view = await table.view()) {
      const { phase, step, standing } = view;
      const moves = standing.map((seat) => {
        const others = standing.filter((other) => other !== seat);
        const move = {
          choose: { actions: [actions[(seat + step) % actions.length]] },
          vote: { expel: step % 4 ? others[0] : null },
          board: { leave: others.slice(1) },
        };
        return table.send(
          table.players.find(({ id }) => id === view.seats[seat].player),
          { type: phase, step, ...move[phase] },
        );
      });
      await Promise.all(moves);
    }
    const { moments } = await site.server.api('GET', `/v1/games/${table.id}/replay`);
    assert.ok(moments.length > 2);
    for (const [index, { view }] of moments.slice(1).entries()) {
      const frames = framesBetween(moments[index].view, view);
      // The ending is the final view itself, so the frame before it is the one that could be wrong.
      const last = frames.findLast(({ beat }) => beat.kind !== 'end').view;
      const settled =
        view.phase === 'over'
          ? {
              ...view,
              seats: view.seats.map((seat) => ({
                ...seat,
                status: ['left', 'boarded'].includes(seat.status) ? 'alive' : seat.status,
              })),
            }
          : view;
      assert.deepEqual(counts(last), counts(settled), `step ${view.step} of ${table.id}`);
    }
  }
});
