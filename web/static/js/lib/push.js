// This browser's subscription to the site's pushes. It belongs to the player who turned it on.
import { get, post, request } from './api.js';
import { language, t } from './i18n.js';
import { embedded, me, session } from './session.js';
import { recall, remember } from './storage.js';

const WORKER = '/sw.js';
const TYPES = ['check_in', 'round_soon', 'table_ready', 'qualified', 'your_move'];

/** Whose subscription it is, and when the token that the server knows it by was renewed.
 * @returns {{player: string, renewed: number} | null} */
const owner = () => recall('push');

/** An iPhone pushes only to a site on its home screen, which `install` stands for.
 * @returns {'on' | 'off' | 'blocked' | 'install' | 'unsupported'} */
export function pushState() {
  if (!('serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window))
    return 'standalone' in navigator && !navigator.standalone ? 'install' : 'unsupported';
  if (Notification.permission === 'denied') return 'blocked';
  return Notification.permission === 'granted' && owner() && owner()?.player === me()?.id ? 'on' : 'off';
}

/** Call it straight from a tap, or the browser won't ask. It says whether pushes are on. */
export async function turnPushOn() {
  if ((await Notification.requestPermission()) === 'granted') await subscribe();
  return pushState() === 'on';
}

export async function turnPushOff() {
  const subscription = await currentSubscription();
  if (subscription) await request('DELETE', '/v1/me/push-subscriptions', { body: subscription });
  await unsubscribe();
}

/** Keeps the subscription in step with the player and their token. A failure is tried again at the next load. */
export function startPush() {
  const update = async () => {
    if (embedded || !owner()) return;
    if (pushState() !== 'on') return unsubscribe();
    return owner()?.renewed === me()?.renewed ? storePushTexts() : subscribe();
  };
  const attempt = () => void update().catch(() => {});
  session.addEventListener('stored', attempt);
  attempt();
}

/** The worker cannot read the page's language, so it is left the texts. */
export async function storePushTexts() {
  if (pushState() !== 'on') return;
  const texts = Object.fromEntries(TYPES.map((type) => [type, t(`push.${type}`)]));
  const stored = JSON.stringify({ texts, lang: language(), dir: document.documentElement.dir });
  await (await caches.open('push')).put('/push-texts', new Response(stored));
}

async function registerWorker() {
  // Trusted Types want a policy for a script's address. This one can give no other.
  const policy = /** @type {any} */ (window).trustedTypes?.createPolicy('worker', { createScriptURL: () => WORKER });
  await navigator.serviceWorker.register(policy?.createScriptURL('') ?? WORKER);
  return navigator.serviceWorker.ready;
}

async function subscribe() {
  const player = me();
  if (!player) return;
  const [{ pushManager }, { key }] = await Promise.all([registerWorker(), get('/v1/push-key')]);
  const ask = () => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  // A browser refuses while it has a subscription under another key, as after the site was set up anew.
  const subscription = await ask().catch(() => unsubscribe().then(ask));
  await post('/v1/me/push-subscriptions', subscription, { attempts: 3 });
  remember('push', { player: player.id, renewed: player.renewed });
  await storePushTexts();
}

async function currentSubscription() {
  return (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
}

/** The push service then tells the server, at its next push, that the subscription is gone. */
async function unsubscribe() {
  await (await currentSubscription())?.unsubscribe();
  remember('push', null);
}
