// The About page and the API's page.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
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

/** The examples that need what the set-up cannot give: a code, a role, a provider, a rival, or a game that is over. */
const NEEDS_MORE =
  /passkey|provider|recovery-code$|^claim-|^recover-|look-up|moderat|list-reports|^report-|offer-seat|rematch|calendar|record|replay|feed|review|^pin-|revoke-key|(test|remove)-webhook/;

/** Runs a curl command as far as its reply's status, as a stream has no end. */
async function statusOf(command, variables) {
  const shell = spawn('bash', ['-c', `exec ${command} --silent --show-error --dump-header - 2>&1`], { env: variables });
  let reply = '';
  for await (const chunk of shell.stdout) if ((reply += chunk).includes('\n')) break;
  shell.kill();
  return Number(/^HTTP\S+ (\d+)/.exec(reply)?.[1] ?? assert.fail(`${command}\n${reply}`));
}

test('the API page’s examples run as they are copied', async () => {
  const page = await site.open('/api');
  await page.locator('#sign-up').waitFor();
  const routes = page.locator('.reference-route');
  await routes.evaluateAll((all) => all.forEach((route) => (route.open = true)));
  await routes.last().locator('.command').waitFor();
  const examples = await routes.evaluateAll((all) =>
    all.map((route) => [route.id, route.querySelector('.command').textContent]),
  );
  const setUp = await page.locator('.command').first().textContent();

  async function runSetUp() {
    const { stdout } = await promisify(execFile)('bash', ['--norc', '-aec', `${setUp}\nprintf '\\0'; env -0`], {
      env: { PATH: process.env.PATH },
    });
    return Object.fromEntries(
      stdout
        .split('\0')
        .slice(1, -1)
        .map((variable) => variable.split('=', 2)),
    );
  }

  let variables = await runSetUp();
  for (const [id, command] of examples) {
    const status = await statusOf(command, variables);
    const allowed = NEEDS_MORE.test(id) ? [403, 404, 409] : [];
    assert.ok(status < 300 || allowed.includes(status), `${status} for ${command}`);
    if (id === 'erase-me' || id === 'sign-out-others') variables = await runSetUp();
  }
});
