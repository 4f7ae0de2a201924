// Webhooks in the console, and a push's whole way to the screen. All receivers are this file's own, on loopback.
import assert from 'node:assert/strict';
import { createDecipheriv, createECDH, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { assertAccessible, screenshot, until, useSite } from './harness.js';
import { wordsIn } from './tables.js';

const site = useSite(['--outbound-allow', '127.0.0.1/32']);
const [en, fa] = [await wordsIn('en'), await wordsIn('fa')];

async function listen(t) {
  const received = [];
  const server = createServer(async (request, reply) => {
    received.push({ headers: request.headers, body: await buffer(request) });
    reply.writeHead(201).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/in`, received };
}

async function host(plan) {
  const owner = await site.server.signUp('Organiser');
  const { id } = await site.server.api('POST', '/v1/tournaments', { player: owner, body: { name: 'Cup', ...plan } });
  const send = (body, player = owner) => site.server.api('POST', `/v1/tournaments/${id}/commands`, { player, body });
  return { id, owner, send };
}

const pressing = (page) => (name) => page.getByRole('button', { name, exact: true }).last().click();

test('an organiser adds a webhook, tests it, sees its deliveries and removes it', async (t) => {
  const [receiver, cup] = [await listen(t), await host()];
  const page = await site.open(`/t/${cup.id}/console?tab=webhooks`, { player: cup.owner, allow: [/422/] });
  const press = pressing(page);
  await press(en['hook.add']);
  await page.getByLabel(en['hook.format']).selectOption('standard');
  await page.getByLabel(en['hook.url']).fill('ftp://127.0.0.1/in');
  await press(en['hook.add']);
  await page.getByText(en['error.reason.address_not_https']).waitFor();
  await screenshot(page, 'webhook-new');
  await page.getByLabel(en['hook.url']).fill(receiver.url);
  await press(en['hook.add']);
  const secret = await page.getByRole('textbox', { name: en['hook.secret'] }).inputValue();
  await press(en['common.close']);

  await cup.send({ type: 'announce', text: 'Hello' });
  const { headers, body } = await until(() => receiver.received[0]);
  const signed = createHmac('sha256', Buffer.from(secret.replace('whsec_', ''), 'base64'));
  signed.update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`);
  assert.equal(headers['webhook-signature'], `v1,${signed.digest('base64')}`);
  await press(en['hook.test']);
  await page.getByText(en['hook.deliveries']).click();
  await page.getByRole('listitem').filter({ hasText: en['hook.type.test'] }).getByText('201').waitFor();
  await assertAccessible(page);
  await screenshot(page, 'webhooks', { fullPage: true });
  await press(en['hook.remove']);
  await press(en['hook.remove']);
  await page.getByText(en['hook.none']).waitFor();
});

/** RFC 8291, as a browser does it. */
function decrypt(body, keys, auth) {
  const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
  const derive = (...parts) => Buffer.from(hkdfSync('sha256', ...parts));
  const info = Buffer.concat([Buffer.from('WebPush: info\0'), keys.getPublicKey(), sender]);
  const secret = derive(keys.computeSecret(sender), auth, info, 32);
  const key = derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16);
  const box = createDecipheriv('aes-128-gcm', key, derive(secret, salt, 'Content-Encoding: nonce\0', 12));
  box.setAuthTag(sealed.subarray(-16));
  const padded = Buffer.concat([box.update(sealed.subarray(0, -16)), box.final()]);
  return padded.subarray(0, padded.lastIndexOf(2)).toString();
}

test('an entrant who has closed the page is notified of their table, in their language', async (t) => {
  const [service, cup, sara] = [await listen(t), await host(), await site.server.signUp('Sara')];
  const [keys, auth] = [createECDH('prime256v1'), randomBytes(16)];
  const p256dh = keys.generateKeys('base64url');
  const subscription = { endpoint: service.url, keys: { p256dh, auth: auth.toString('base64url') } };
  async function prepare(context) {
    await context.grantPermissions(['notifications']);
    // Chromium's own push service is on the internet, so this file's stands in for it.
    await context.addInitScript((subscription) => {
      const subscribed = { toJSON: () => subscription, unsubscribe: async () => true };
      PushManager.prototype.subscribe = PushManager.prototype.getSubscription = async () => subscribed;
    }, subscription);
  }
  await cup.send({ type: 'join' }, sara);
  await cup.send({ type: 'add_bots', count: 2 });
  const page = await site.open(`/t/${cup.id}`, { player: sara, language: 'fa', prepare });
  await pressing(page)(fa['push.remind_me']);
  await page.getByText(fa['push.state.on']).waitFor();

  // This address keeps the worker in reach, and holds no connection.
  await page.goto('/v1/time');
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) =>
    devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [first] }) => first && resolve(first)),
  );
  await devtools.send('ServiceWorker.enable');
  await cup.send({ type: 'start' });
  const data = decrypt((await until(() => service.received[0])).body, keys, auth);
  const { registrationId } = await registered;
  await devtools.send('ServiceWorker.deliverPushMessage', { origin: site.server.url, registrationId, data });
  const shown = await until(() =>
    page.evaluate(async () => {
      const [notice] = await (await navigator.serviceWorker.ready).getNotifications();
      return notice && [notice.title, notice.body, notice.data];
    }),
  );
  const { tables } = await site.server.api('GET', `/v1/tournaments/${cup.id}/tables`);
  assert.deepEqual(shown, [fa['push.table_ready'], 'Cup', `/g/${tables[0].game}`]);

  await cup.send({ type: 'cancel' });
  await until(async () => !(await site.server.api('GET', '/v1/me/tables', { player: sara })).tables.length);
  await page.goto('/account');
  const { errors, data: manifest } = await devtools.send('Page.getAppManifest');
  assert.deepEqual([errors, JSON.parse(manifest).display], [[], 'standalone']);
  await page.getByText(fa['push.state.on']).waitFor();
  await assertAccessible(page);
  await screenshot(page, 'notifications', { fullPage: true });
  await pressing(page)(fa['push.turn_off']);
  await page.getByRole('button', { name: fa['push.turn_on'] }).waitFor();
  assert.equal((await site.server.api('GET', '/v1/me/export', { player: sara })).player.push_endpoints, undefined);
});
