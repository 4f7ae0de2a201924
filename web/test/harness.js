// A real server and a real Chromium for a test file. A console error in any page fails the test.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, afterEach, before } from 'node:test';

import { chromium } from 'playwright-core';
import { PATIENCE_MS, repository, startServer } from './server.js';

export { until } from './server.js';

export const PHONE = { width: 360, height: 640 };
export const DESKTOP = { width: 1280, height: 800 };
/** Chromium resolves this name to loopback, and treats it as any insecure origin. */
export const LAN_HOST = 'island.test';

const AXE = readFileSync(join(repository, 'web/node_modules/axe-core/axe.min.js'), 'utf8');

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const found = ['chromium', 'chromium-browser']
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail('chromium is not on PATH: install it, or set CHROMIUM');
}

export function launchBrowser(flags = []) {
  const quiet = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  const args = [...quiet, '--disable-gpu', '--no-proxy-server', `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`];
  return chromium.launch({ executablePath: findChromium(), args: [...args, ...flags] });
}

/**
 * Call it once at the top of a test file. It gives `{server, browser, open}`, ready by the time that tests run.
 * `flags` go to `hellapagos serve`, `server` holds startServer's options, and `browser` Chromium's flags.
 */
export function useSite(flags, { server, browser } = {}) {
  const site = { open };
  const errors = [];
  before(async () => {
    site.server = await startServer(flags, server);
    site.browser = await launchBrowser(browser);
  });
  afterEach(async () => {
    const seen = errors.splice(0);
    await Promise.all(site.browser.contexts().map((context) => context.close()));
    errors.length = 0;
    assert.deepEqual(seen, [], 'console errors');
  });
  after(() => Promise.all([site.browser?.close(), site.server?.stop()]));

  /**
   * Opens a path on a new device, and gives its page. Options: `player` (from `server.signUp`), `language`, `theme`,
   * `viewport`, `motion`, `origin`, `allow` (patterns of the console errors that the test causes on purpose), and
   * `prepare(context)`, which runs before the page loads.
   */
  async function open(path, options = {}) {
    const { player, language = 'en', theme = 'light', viewport = PHONE, allow = [] } = options;
    const baseURL = options.origin ?? site.server.url;
    const stored = player
      ? [{ name: 'hellapagos.player', value: JSON.stringify({ ...player, renewed: Date.now() }) }]
      : [];
    const context = await site.browser.newContext({
      baseURL,
      viewport,
      locale: language,
      colorScheme: theme,
      reducedMotion: options.motion ? 'no-preference' : 'reduce',
      storageState: { cookies: [], origins: [{ origin: baseURL, localStorage: stored }] },
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const note = (text) => allow.some((pattern) => pattern.test(text)) || errors.push(text);
    context.on('console', (line) => line.type() === 'error' && note(`${line.text()} (${line.location().url})`));
    context.on('weberror', (failure) => note(failure.error().stack ?? String(failure.error())));
    await options.prepare?.(context);
    const page = await context.newPage();
    await page.goto(path);
    return page;
  }
  return site;
}

/** Fails on any axe-core violation, and on a page that is wider than its screen. */
export async function assertAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'], preload: false }));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
  );
  assert.deepEqual(found, [], `axe-core at ${page.url()}`);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `${page.url()} is ${overflow}px too wide`);
}

/** Saves web/screenshots/NAME.png, when SCREENSHOTS is set. */
export async function screenshot(page, name, options) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(repository, 'web/screenshots', `${name}.png`), ...options });
}
