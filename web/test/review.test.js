// The review of a finished game, and "Try it again".
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, screenshot, until, useSite } from './harness.js';
import { deal, press, wordsIn } from './tables.js';

const site = useSite();

/** Sara builds until she starves, while the others gather. */
async function starve(settings) {
  const options = { life: 1, water: 9, food: 1, max_rounds: 3, boat_wood: 5, boat_seats: 3 };
  const deck = { water: 0, food: 40, boat: 0, storm: 0 };
  const table = await deal(site.server, ['Sara', 'Omid', 'Lena'], {
    preset: 'contest',
    options: { ...options, deck },
    ...settings,
  });
  const [sara, ...others] = table.players;
  const end = await until(async () => {
    await table.move([sara]);
    await table.move(others, (await table.view()).round === 1 ? 'food' : 'build');
    const view = await table.view(sara);
    return view.phase === 'over' && view;
  });
  // A medic lasts long enough to sail, and the other two have more moves to choose from.
  return ['medic', 'athlete', 'drifter'].includes(end.seats[end.you.seat].character) ? starve(settings) : table;
}

for (const language of ['en', 'fa']) {
  test(`a player finds their worst move, and a better one (${language})`, async () => {
    const words = await wordsIn(language);
    const start = (key) => words[key].split('{')[0];
    const table = await starve();
    const page = await site.open(table.path, { player: table.players[0], language });
    await page.getByRole('link', { name: words['review.title'] }).click();
    const worst = page.locator('.review-mistakes li').last();
    await worst.getByText(start('review.why.died')).waitFor();
    assert.equal(await page.locator('.review .mark').count(), await page.locator('.review-mistakes li').count());
    await page.getByText(words['review.assumes']).waitFor();
    await page.getByText(words['review.all']).click();
    await screenshot(page, `review-${language}`, { fullPage: true });
    await assertAccessible(page);

    await worst.getByRole('button', { name: words['review.retry'] }).click();
    await press(page, words['action.water']);
    await page.locator('.review-retry .no_better').waitFor();
    await press(page, words['action.food']);
    await page.locator('.review-retry .best').getByText(start('review.try.best')).waitFor();
    assert.equal(await page.locator('.watch-screen .seat .secret .words').count(), 1, 'only her own move shows');
    await screenshot(page, `review-retry-${language}`);
    await assertAccessible(page);
    await press(page, words['review.try.done']);
    await page.locator('.review-retry').waitFor({ state: 'detached' });
  });
}

test('a stranger picks whose review to see, and sealed ballots are not in it', async () => {
  const words = await wordsIn('en');
  const page = await site.open(`${(await starve({ record: 'sealed' })).path}/replay`);
  await page.getByText(words['review.pick']).waitFor();
  await page.getByLabel(words['replay.eye']).selectOption({ label: 'Sara' });
  await page.getByText(words['review.sealed']).waitFor();
  assert.doesNotMatch(await page.locator('.review-moves').textContent(), /Vote|Expel/);
});
