// Runs Pebble, a certificate authority for tests, with a DNS server that gives loopback for every name.
import { execFileSync, spawn } from 'node:child_process';
import { createHash, X509Certificate } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reservePort } from './ports.js';
import { until } from './server.js';

/** The hash by which Chromium is told to trust a certificate's key. */
export function keyHash(certificate) {
  const key = new X509Certificate(certificate).publicKey.export({ type: 'spki', format: 'der' });
  return createHash('sha256').update(key).digest('base64');
}

/** Starts an authority that checks names on `tlsPort`, and issues certificates that last `seconds`. */
export async function startPebble(tlsPort, seconds) {
  const folder = mkdtempSync(join(tmpdir(), 'hellapagos-pebble-'));
  const [certificate, privateKey, config] = ['cert.pem', 'key.pem', 'pebble.json'].map((name) => join(folder, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=loopback -addext';
  const files = ['-out', certificate, '-keyout', privateKey];
  execFileSync('openssl', [...request.split(' '), 'subjectAltName=IP:127.0.0.1', ...files], { stdio: 'pipe' });

  const address = async () => `127.0.0.1:${await reservePort()}`;
  const [listenAddress, managementListenAddress, dns] = [await address(), await address(), await address()];
  const pebble = { listenAddress, managementListenAddress, certificate, privateKey, tlsPort };
  writeFileSync(config, JSON.stringify({ pebble: { ...pebble, certificateValidityPeriod: seconds } }));
  const dnsOnly = ['-http01=', '-https01=', '-tlsalpn01=', '-defaultIPv6=', `-management=${await address()}`];
  const env = { ...process.env, PEBBLE_VA_NOSLEEP: '1', PEBBLE_WFE_NONCEREJECT: '0' };
  const children = [
    spawn('pebble-challtestsrv', [`-dns01=${dns}`, ...dnsOnly], { stdio: 'ignore' }),
    spawn('pebble', ['-config', config, '-dnsserver', dns], { stdio: 'ignore', env }),
  ];
  function stop() {
    children.forEach((child) => child.kill('SIGKILL'));
    rmSync(folder, { recursive: true, force: true });
  }
  process.on('exit', stop);

  const download = async (path) => (await fetch(`https://${managementListenAddress}/${path}`)).text();
  return {
    directory: `https://${listenAddress}/dir`,
    root: await until(() => download('roots/0').catch(() => false), 'Pebble to start'),
    intermediate: await download('intermediates/0'),
    /** Pebble's own certificate, which is for 127.0.0.1. */
    own: { file: certificate, cert: readFileSync(certificate), key: readFileSync(privateKey) },
    stop,
  };
}
