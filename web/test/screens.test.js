// Every screen, in both directions and both themes, passes axe-core. SCREENSHOTS=1 also saves each as a picture.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, DESKTOP, PHONE, screenshot, useSite } from './harness.js';
import { atStep, deal, gather, option, press, wordsIn } from './tables.js';

const site = useSite();
const NAMES = {
  en: ['Sara', 'Omid', 'Lena', 'داریوش', 'Maximilian Oberhauser'],
  fa: ['سارا', 'امید', 'Lena', 'داریوش', 'محمدحسین طباطبایی‌نژاد'],
};
const ALL = [
  ['en', 'light', PHONE],
  ['fa', 'dark', PHONE],
  ['en', 'dark', DESKTOP],
  ['fa', 'light', DESKTOP],
];

for (const [language, theme, viewport] of ALL) {
  const size = viewport === PHONE ? 'phone' : 'desktop';
  const open = (path, player, more) => site.open(path, { language, theme, viewport, player, ...more });
  const words = await wordsIn(language);
  const check = async (page, name, options) => {
    await screenshot(page, `${size}-${language}-${theme}-${name}`, options);
    await assertAccessible(page);
  };
  const checkDialog = async (page, opener, name) => {
    await opener.click();
    await page.getByRole('dialog').waitFor();
    await check(page, name);
    await page.keyboard.press('Escape');
  };
  const named = (page, key) => page.getByRole('button', { name: words[key], exact: true });

  test(`getting in: ${language}, ${theme}, ${size}`, async () => {
    const table = await gather(site.server, NAMES[language].slice(0, 3), { public: true, bots: ['hard'] });
    const page = await open('/', undefined, { allow: [/404/] });
    assert.equal(await page.locator('html[dir]').getAttribute('dir'), language === 'fa' ? 'rtl' : 'ltr');
    await page.locator(`a[href="${table.path}"]`).waitFor();
    await check(page, 'home', { fullPage: true });
    await checkDialog(page, named(page, 'home.play'), 'name');
    await checkDialog(page, named(page, 'rules.title'), 'rules');
    for (const [name, path, ready] of [
      ['join', table.path, 'lobby.join'],
      ['transfer', '/transfer#ABCD', 'transfer.go'],
      ['seat', '/seat#ABCD', 'reclaim.go'],
      ['missing', '/g/nothing', 'common.home'],
    ]) {
      await page.goto(path);
      await page.getByText(words[ready], { exact: true }).waitFor();
      await check(page, name);
    }

    const host = await open(table.path, table.players[0]);
    await host.locator('.table-code').waitFor();
    await check(host, 'lobby', { fullPage: true });
    await checkDialog(host, named(host, 'lobby.change'), 'settings');
    await checkDialog(host, named(host, 'account.title'), 'account');
    await host.goto('/quick');
    await host.locator('.queue .portrait').first().waitFor();
    await check(host, 'quick');
    await host.getByRole('link', { name: words['common.cancel'] }).click();
  });

  test(`a game: ${language}, ${theme}, ${size}`, async () => {
    const table = await deal(site.server, NAMES[language], { options: { boat_wood: 8, water: 4, food: 4 } });
    const [me, ...others] = table.players;
    const page = await open(table.path, me);
    await atStep(page, 1);
    await check(page, 'coach');
    await press(page, words['coach.stop']);
    await table.move(others.slice(0, 1), 'water');
    await table.move(others.slice(1, 2), 'food');
    await option(page, 'build').click();
    await page.locator('.sent[data-state=sent]').waitFor();
    await check(page, 'choose');

    await table.move(others.slice(2));
    await atStep(page, 2);
    await check(page, 'vote');
    if (viewport === PHONE) {
      await page.setViewportSize({ width: PHONE.height, height: PHONE.width });
      await check(page, 'sideways');
      assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), PHONE.width);
      await page.setViewportSize(PHONE);
    }
    await checkDialog(page, page.locator('.seat:not(.mine)').first(), 'profile');
    await checkDialog(page, named(page, 'game.menu'), 'menu');
    await table.move(table.players);
    await atStep(page, 3);
    await table.send(others[0], { type: 'say', text: 'Build, or I vote yes.' });
    await table.send(others[2], { type: 'say', text: 'اول قایق، بعد غذا!' });
    await table.send(me, { type: 'say', phrase: 'suspect', player: others[0].id });
    await page.locator('.chat .said.mine').waitFor({ state: 'attached' });
    await check(page, 'talk');
    if (viewport === PHONE) {
      await press(page, words['history.title']);
      await check(page, 'history');
      await press(page, words['chat.title']);
      await check(page, 'chat');
    }
    await checkDialog(page, named(page, 'chat.phrases'), 'phrases');
    if (viewport === PHONE) await press(page, words['chat.title']);

    await table.move(table.players);
    await table.move(table.players);
    await atStep(page, 5);
    await check(page, 'board');
    await table.move(table.players);
    await page.locator('.result').waitFor();
    await check(page, 'over');
  });
}
