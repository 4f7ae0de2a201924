// The way to the site's OpenID Connect provider, and back.
import { ApiError, get, post } from '../lib/api.js';
import { recall, remember } from '../lib/storage.js';

/** @typedef {'/v1/me/provider' | '/v1/sign-in/provider'} Purpose The route that adds the account, or signs in by it. */

/** What the site's provider is called, if it has one. @returns {Promise<string | undefined>} */
export const providerName = async () => (await get('/v1/sign-in')).provider;

/**
 * @param {Purpose} purpose
 * @param {string | null} next The page to end on.
 */
export async function goToProvider(purpose, next) {
  const { ceremony, url } = await post(`${purpose}/begin`);
  // Only this browser has the ceremony, so another's answer can't be planted on it.
  remember('provider', { purpose, ceremony, next });
  location.assign(url);
}

/**
 * Hands the provider's answer to the server.
 * @param {URLSearchParams} answer
 * @returns {Promise<{player?: Wire.Player, next: string | null}>} It has a player after a sign-in.
 */
export async function returnFromProvider(answer) {
  const begun = recall('provider');
  remember('provider', null);
  if (!begun) throw new ApiError({ code: 'forbidden', reason: 'sign_in_expired' });
  if (!answer.has('code')) throw new ApiError({ code: 'forbidden', reason: 'provider_refused' });
  const { purpose, ceremony, next } = begun;
  const reply = await post(purpose, { ceremony, code: answer.get('code'), state: answer.get('state') ?? '' });
  return { player: reply.token && reply, next };
}
