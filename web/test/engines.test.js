// A game and a channel on the narrowest phone, in the engines of Chrome, Firefox and Safari.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { createCup, playOut } from './events.js';
import { launchBrowser, screenshot, until } from './harness.js';
import { faultyLabels } from './labels.js';
import { startServer } from './server.js';
import { gather, wordsIn } from './tables.js';
import { launch } from './webdriver.js';

const NARROWEST = { width: 320, height: 640 };
const NAMES = ['Sara', 'داریوش', 'Lena', 'Maximilian Oberhauser', 'Kian', 'Mina', 'Theo', 'محمدرضا کریمی', 'Ines'];
const [en, fa] = await Promise.all(['en', 'fa'].map(wordsIn));

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

async function launchChromium() {
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: NARROWEST, reducedMotion: 'reduce' });
  return Object.assign(page, { close: () => browser.close() });
}

for (const engine of ['chromium', 'firefox', 'webkit']) {
  describe(engine, () => {
    let page;
    before(async () => (page = await (engine === 'chromium' ? launchChromium() : launch(engine, NARROWEST))));
    after(() => page?.close());

    const has = (selector) => page.evaluate((wanted) => Boolean(document.querySelector(wanted)), selector);
    const see = (selector) => until(() => has(selector), selector);
    const read = (text) => until(() => page.evaluate((wanted) => document.body.innerText.includes(wanted), text), text);

    async function open(path) {
      await page.goto(server.url + path);
      await page.evaluate(() => {
        window.failures = [];
        addEventListener('error', ({ message }) => window.failures.push(message));
        addEventListener('unhandledrejection', ({ reason }) => window.failures.push(String(reason)));
      });
    }

    async function inspect(name) {
      await screenshot(page, `${engine}-${name}`);
      assert.equal(await page.evaluate(() => innerWidth), NARROWEST.width);
      const faults = [...(await page.evaluate(faultyLabels)), ...(await page.evaluate(() => window.failures))];
      assert.deepEqual(faults, [], name);
    }

    async function tapAMove({ phase, you }) {
      const values = { choose: ['build'], vote: ['no'], board: you.legal.targets?.slice(0, you.legal.leave) }[phase];
      for (const value of values) await page.click(`.option[value="${value}"]`);
      // The athlete has two actions.
      if (await has('.sent[data-state=""]')) await page.click('.option[value="build"]');
    }

    // Chromium is the quickest, so it also has each table in the other language.
    const tables = [
      ['en', 4],
      ['fa', 9],
      ...(engine === 'chromium'
        ? [
            ['fa', 4],
            ['en', 9],
          ]
        : []),
    ];
    for (const [language, others] of tables) {
      test(`a whole game of ${others + 1} is played (${language})`, async () => {
        const options = { boat_wood: others + 1, water: 9, food: 9 };
        const table = await gather(server, NAMES.slice(0, others), { preset: 'contest', options });
        await open(`${table.path}?lang=${language}`);
        await see('form button.primary');
        if (await has('input[name=name]')) await page.fill('input[name=name]', 'Omid');
        await page.click('form button.primary');
        await see('.table-code');
        await inspect(`lobby-${language}`);
        const me = await page.evaluate(() => JSON.parse(localStorage.getItem('hellapagos.player')));
        await table.send(table.players[0], { type: 'start' });

        for (let view = await table.view(me); view.phase !== 'over'; view = await table.view(me)) {
          await see(`.dock[data-step="${view.step}"]`);
          await inspect(`${view.phase}-${others + 1}-${language}`);
          await tapAMove(view);
          await table.moveOf(me);
          await table.move(table.players);
        }
        await see('.result');
        assert.ok(await has('[data-link=socket]'));
        await inspect(`over-${language}`);
        await open(`${table.path}/replay?step=2&lang=${language}`);
        await see('.seat');
        await inspect(`replay-${language}`);
      });
    }

    test('a channel is followed from before the start to the champion', async () => {
      const cup = await createCup(server, NAMES.slice(0, 3), {
        options: { boat_wood: 3 },
        stages: [{ format: 'swiss', rounds: 1 }],
      });
      await open(`/t/${cup.id}/channel?lang=en`);
      await read('Starting soon');
      await cup.send({ type: 'start' });
      const [table] = await cup.tables(1);
      await see('.seat');
      await inspect('channel');
      await playOut(table);
      await see('.watch-champion');
      await inspect('champion');
      for (const [language, words] of Object.entries({ en, fa })) {
        await open(`/t/${cup.id}?lang=${language}`);
        await read('Sara');
        await inspect(`tournament-${language}`);
        await open(`/?lang=${language}`);
        await read(words['tables.public']);
        await inspect(`home-${language}`);
      }
    });
  });
}
