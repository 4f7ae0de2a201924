// A local OpenID Connect provider, which signs `provider.subject` in without asking, and insists on PKCE.
import { createHash, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

const CLIENT = 'island';
const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

export async function startProvider() {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const grants = new Map();
  const provider = { subject: 'someone' };

  function idToken({ subject, nonce }) {
    const claims = { iss: provider.url, aud: CLIENT, sub: subject, nonce, exp: Math.floor(Date.now() / 1000) + 600 };
    const signed = `${encode({ alg: 'RS256' })}.${encode(claims)}`;
    return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
  }

  const listener = createServer(async (request, reply) => {
    const { pathname, searchParams: query } = new URL(request.url, provider.url);
    const json = (body, status = 200) =>
      reply.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    if (pathname === '/authorize') {
      const code = randomUUID();
      grants.set(code, {
        subject: provider.subject,
        nonce: query.get('nonce'),
        challenge: query.get('code_challenge'),
      });
      const answer = new URLSearchParams({ code, state: query.get('state') });
      return reply.writeHead(302, { Location: `${query.get('redirect_uri')}?${answer}` }).end();
    }
    if (pathname === '/token') {
      const form = new URLSearchParams(String(Buffer.concat(await request.toArray())));
      const grant = grants.get(form.get('code'));
      grants.delete(form.get('code'));
      const challenge = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      if (grant?.challenge !== challenge) return json({ error: 'invalid_grant' }, 400);
      return json({ access_token: 'unused', token_type: 'bearer', id_token: idToken(grant) });
    }
    if (pathname === '/keys') return json({ keys: [publicKey.export({ format: 'jwk' })] });
    const { url } = provider;
    json({
      issuer: url,
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
      jwks_uri: `${url}/keys`,
    });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');

  provider.url = `http://127.0.0.1:${listener.address().port}`;
  provider.flags = [
    '--oidc-issuer',
    provider.url,
    '--oidc-client-id',
    CLIENT,
    '--oidc-client-secret',
    'secret',
    '--oidc-name',
    'Harbour',
  ];
  provider.stop = () => listener.close().closeAllConnections();
  return provider;
}
