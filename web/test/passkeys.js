// Chromium's virtual authenticator. A page needs HTTPS or localhost for passkeys: 127.0.0.1 won't do.
import { press, wordsIn } from './tables.js';

const en = await wordsIn('en');

/** The server's origin under a name that passkeys accept. */
export const localhostOf = (server) => `http://localhost:${server.port}`;

/**
 * Gives a page an authenticator that approves every prompt, holding `passkeys`. Its `passkeys()` are for another
 * device's, as if they were synced.
 */
export async function plugInAuthenticator(page, passkeys = []) {
  const session = await page.context().newCDPSession(page);
  await session.send('WebAuthn.enable');
  const { authenticatorId } = await session.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  for (const credential of passkeys) await session.send('WebAuthn.addCredential', { authenticatorId, credential });
  return { passkeys: async () => (await session.send('WebAuthn.getCredentials', { authenticatorId })).credentials };
}

/** Adds a passkey for the player of an English page, and gives the authenticator's passkeys. */
export async function keepWithPasskey(page) {
  const authenticator = await plugInAuthenticator(page);
  await page.goto('/account');
  await press(page, en['keep.passkey']);
  await page.getByText(en['keep.added']).waitFor();
  return authenticator.passkeys();
}

/** Signs in on an English page that holds no player. */
export async function signInWithPasskey(page, passkeys) {
  await plugInAuthenticator(page, passkeys);
  await page.goto('/sign-in');
  await press(page, en['sign_in.passkey']);
  await page.waitForURL((url) => url.pathname !== '/sign-in');
}
