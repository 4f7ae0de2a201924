// The About page and the API's page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, screenshot, useSite } from './harness.js';
import { wordsIn } from './tables.js';

const NAME = 'Tom & Ana’s <b>club</b>';
const site = useSite(['--site-name', NAME, '--contact', 'club@play.example']);

for (const language of ['en', 'fa']) {
  test(`the About page names the owner, and leads to an API page that needs no other host (${language})`, async () => {
    const words = await wordsIn(language);
    const origins = new Set();
    const prepare = (context) => context.on('request', (request) => origins.add(new URL(request.url()).origin));
    const page = await site.open('/', { language, prepare });
    await page.getByRole('link', { name: words['about.link'] }).click();
    await page.getByRole('heading', { name: NAME }).waitFor();
    const contact = page.getByRole('link', { name: 'club@play.example' });
    assert.equal(await contact.getAttribute('href'), 'mailto:club@play.example');
    await assertAccessible(page);
    await screenshot(page, `about-${language}`, { fullPage: true });

    await page.getByRole('link', { name: words['api.title'] }).click();
    await page.locator('#sign-up').waitFor();
    const { paths } = await site.server.api('GET', '/openapi.json');
    assert.equal(await page.locator('.reference-route').count(), Object.values(paths).flatMap(Object.keys).length);

    await page.getByLabel(words['api.search']).fill('post games commands');
    await page.locator('#sign-up').waitFor({ state: 'detached' });
    const route = page.locator('#send-command');
    await route.locator('summary').click();
    await route.getByText('curl -X POST').waitFor();
    await route.getByText('409 stale_step').waitFor();
    await route.getByText('Fields of Command').click();
    await route.locator('.reference-fields').getByText('expel', { exact: true }).first().waitFor();
    await assertAccessible(page);
    await screenshot(page, `api-${language}`, { fullPage: true });

    await page.goto('/api#stream-views');
    await page.reload();
    await page.locator('#stream-views').getByText('reconnect from the server').waitFor();
    assert.deepEqual([...origins], [site.server.url]);
  });
}
