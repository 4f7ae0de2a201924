// The site over HTTPS and HTTP/2, with certificates from Pebble that are renewed every few seconds.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { after, test } from 'node:test';
import { connect } from 'node:tls';
import { LAN_HOST, until, useSite } from './harness.js';
import { keepWithPasskey, signInWithPasskey } from './passkeys.js';
import { keyHash, startPebble } from './pebble.js';
import { reservePort } from './ports.js';
import { atStep, deal, moveIs, option, paceBeats, wordsIn } from './tables.js';

// Node can't be handed a root once it runs. `servedSerial` checks the chain.
process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';

const en = await wordsIn('en');
const port = await reservePort();
const origin = `https://${LAN_HOST}:${port}`;
const pebble = await startPebble(port, 30);
after(pebble.stop);
const site = useSite(['--tls-domain', LAN_HOST, '--acme-url', pebble.directory], {
  server: { port, scheme: 'https', env: { SSL_CERT_FILE: pebble.own.file } },
  browser: [`--ignore-certificate-errors-spki-list=${[pebble.intermediate, pebble.own.cert].map(keyHash)}`],
});

/** The serial number of the certificate that is served now, which must be valid under Pebble's root. */
async function servedSerial() {
  const socket = connect({ host: '127.0.0.1', port, servername: LAN_HOST, ca: pebble.root, rejectUnauthorized: true });
  await once(socket, 'secureConnect');
  const { serialNumber } = socket.getPeerCertificate();
  socket.destroy();
  return serialNumber;
}

const protocolsOf = (page) =>
  page.evaluate(() => [...new Set(performance.getEntries().flatMap((entry) => entry.nextHopProtocol || []))]);

/** Serves a page of another HTTPS origin that frames `source`, and gives that origin. */
async function otherSiteFraming(t, source) {
  const page = `<link rel="icon" href="data:,"><iframe src="${source}" width="960" height="600"></iframe>`;
  const other = createServer(pebble.own, (_, reply) => reply.setHeader('Content-Type', 'text/html').end(page));
  await once(other.listen(0, '127.0.0.1'), 'listening');
  t.after(() => other.close().closeAllConnections());
  return `https://127.0.0.1:${other.address().port}`;
}

test('a passkey that is added on one device signs in on another', async () => {
  const player = await site.server.signUp('Sara');
  const passkeys = await keepWithPasskey(await site.open('/', { player, origin }));
  assert.equal(passkeys[0].rpId, LAN_HOST);
  const page = await site.open('/', { origin });
  await signInWithPasskey(page, passkeys);
  assert.equal(await page.evaluate(() => JSON.parse(localStorage.getItem('hellapagos.player')).id), player.id);
  const [cookie] = await until(
    () =>
      page
        .context()
        .cookies()
        .then((all) => all.length && all),
    'the cookie',
  );
  assert.deepEqual([cookie.secure, cookie.httpOnly, cookie.sameSite], [true, true, 'Strict']);
});

test('a whole game is played, and embedded in another site, and a renewal drops no stream', async (t) => {
  const table = await deal(site.server, ['Sara', 'Omid', 'Lena'], { preset: 'rulebook' });
  const [sara, ...others] = table.players;
  const sockets = [];
  const prepare = (context) => context.on('page', (page) => page.on('websocket', (socket) => sockets.push(socket)));
  const page = await site.open(table.path, { player: sara, origin, prepare });
  await paceBeats(page, 1);
  await atStep(page, 1);
  assert.deepEqual(await protocolsOf(page), ['h2']);
  await page.evaluate((path) => {
    window.streamErrors = 0;
    const stream = new EventSource(path);
    stream.addEventListener('view', ({ data }) => (window.streamed = JSON.parse(data)));
    stream.addEventListener('error', () => window.streamErrors++);
  }, `/v1/games/${table.id}/stream`);
  const club = await site.open('/', { origin: await otherSiteFraming(t, `${origin}/embed${table.path}`) });
  const embed = club.frameLocator('iframe');
  await embed.getByText('Lena').first().waitFor();

  const first = await servedSerial();
  await until(async () => (await servedSerial()) !== first, 'a renewal');

  await option(page, 'build').click();
  await moveIs(page, 'sent');
  await table.move(others);
  await until(async () => {
    await table.move(table.players);
    return (await table.view()).phase === 'over';
  }, 'the end of the game');
  await page.getByRole('link', { name: en['result.replay'] }).waitFor();
  await embed.getByText(en['phase.over']).first().waitFor();
  await until(() => page.evaluate(() => window.streamed.phase === 'over'), 'the end on the event stream');
  assert.equal(await page.evaluate(() => window.streamErrors), 0);
  assert.equal(sockets.length, 1, 'the page never had to connect again');
});
