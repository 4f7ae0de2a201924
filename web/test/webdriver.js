// Drives Firefox and WebKit through their own WebDriver servers, as Playwright needs its own builds of them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { reservePort } from './ports.js';
import { until } from './server.js';

const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';

/** Each engine's driver, and the files in its home that let its window be as narrow as a phone. */
const ENGINES = {
  firefox: async (port, home) => ({
    command: ['geckodriver', '--port', port, '--websocket-port', await reservePort()],
    files: { 'chrome/userChrome.css': ':root { min-width: 0 !important } #navigator-toolbox { display: none }' },
    options: {
      'moz:firefoxOptions': {
        args: ['-headless', '-profile', home],
        prefs: {
          'toolkit.legacyUserProfileCustomizations.stylesheets': true,
          'ui.prefersReducedMotion': 1,
          'ui.useOverlayScrollbars': 1,
          // Firefox would call its makers' services. The site's address needs no look-up.
          'network.dns.disabled': true,
        },
      },
    },
  }),
  webkit: async (port) => ({
    // WebKitGTK has no headless mode.
    command: ['xvfb-run', '--auto-servernum', 'WebKitWebDriver', `--port=${port}`],
    files: {
      '.config/gtk-3.0/gtk.css': '* { min-width: 0; margin: 0; padding: 0; border: 0 }',
      '.config/gtk-3.0/settings.ini': '[Settings]\ngtk-enable-animations=0',
    },
  }),
};

/** Starts a browser whose page has this size. Its functions are named as Playwright's are. */
export async function launch(engine, { width, height }) {
  const [port, home] = [await reservePort(), await mkdtemp(join(tmpdir(), `hellapagos-${engine}-`))];
  const { command, files, options } = await ENGINES[engine](port, home);
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(home, name)), { recursive: true });
    await writeFile(join(home, name), text);
  }
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home };
  const driver = spawn(command[0], command.slice(1).map(String), { env, stdio: 'ignore', detached: true });
  await once(driver, 'spawn');
  const stop = () => process.kill(-driver.pid);
  process.once('exit', stop);

  async function call(method, path, body) {
    const reply = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`${engine}: ${value.error}: ${value.message}`);
    return value;
  }
  await until(() => call('GET', '/status').catch(() => false), `${command.join(' ')} to listen`);
  const { sessionId } = await call('POST', '/session', { capabilities: { alwaysMatch: options ?? {} } });
  const send = (path, body = {}) => call('POST', `/session/${sessionId}/${path}`, body);
  const evaluate = (task, argument = null) =>
    send('execute/sync', { script: `return (${task})(...arguments)`, args: [argument] });
  const find = async (selector) => (await send('element', { using: 'css selector', value: selector }))[ELEMENT];

  await send('window/rect', { width, height });
  const toolbar = height - (await evaluate(() => innerHeight));
  await send('window/rect', { width, height: height + toolbar });
  return {
    evaluate,
    goto: (url) => send('url', { url }),
    click: async (selector) => send(`element/${await find(selector)}/click`),
    fill: async (selector, text) => send(`element/${await find(selector)}/value`, { text }),
    screenshot: async ({ path }) => writeFile(path, await call('GET', `/session/${sessionId}/screenshot`), 'base64'),
    async close() {
      await call('DELETE', `/session/${sessionId}`);
      process.off('exit', stop);
      stop();
      await once(driver, 'exit');
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
