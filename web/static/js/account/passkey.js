// WebAuthn. Safari 16 has no JSON form of its options and answers, so their bytes are converted here.
import { ApiError, post } from '../lib/api.js';

/** Browsers offer passkeys only over HTTPS or on localhost, and never at a bare address. */
export const hasPasskeys = () => 'PublicKeyCredential' in window && !/^[\d.]+$|^\[/.test(location.hostname);

/** @param {string} text */
const bytesOf = (text) => Uint8Array.from(atob(text.replace(/-/g, '+').replace(/_/g, '/')), (c) => c.charCodeAt(0));

/** @param {ArrayBuffer} bytes */
const textOf = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replace(/\+/g, '-')
    .replace(/\//g, '_')
    .replace(/=/g, '');

/**
 * The browser's answer to a prompt, as the server reads it.
 * @param {Promise<any>} prompt
 * @param {string[]} fields
 */
async function answerTo(prompt, fields) {
  const { id, type, response } = await prompt.catch((error) => {
    const reason = error.name === 'InvalidStateError' ? 'passkey_exists' : 'passkey_cancelled';
    throw new ApiError({ code: 'forbidden', reason });
  });
  const given = fields.filter((field) => response[field]).map((field) => [field, textOf(response[field])]);
  return { id, rawId: id, type, response: { ...Object.fromEntries(given), transports: response.getTransports?.() } };
}

export async function addPasskey() {
  const { ceremony, options } = await post('/v1/me/passkeys/begin');
  const publicKey = {
    ...options,
    challenge: bytesOf(options.challenge),
    user: { ...options.user, id: bytesOf(options.user.id) },
    excludeCredentials: options.excludeCredentials?.map((/** @type {any} */ one) => ({ ...one, id: bytesOf(one.id) })),
  };
  const made = navigator.credentials.create({ publicKey });
  await post('/v1/me/passkeys', {
    ceremony,
    credential: await answerTo(made, ['clientDataJSON', 'attestationObject']),
  });
}

/** @returns {Promise<Wire.Player>} */
export async function signInByPasskey() {
  const { ceremony, options } = await post('/v1/sign-in/passkey/begin');
  const signed = navigator.credentials.get({ publicKey: { ...options, challenge: bytesOf(options.challenge) } });
  const credential = await answerTo(signed, ['clientDataJSON', 'authenticatorData', 'signature', 'userHandle']);
  return post('/v1/sign-in/passkey', { ceremony, credential });
}
