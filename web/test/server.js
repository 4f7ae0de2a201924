// Runs the real server for a test file.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { reservePort } from './ports.js';

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
export const repository = fileURLToPath(new URL('../..', import.meta.url));

/** Polls until `check` gives something truthy, and returns that. */
export async function until(check, what = String(check)) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

/** The server's binary. `npm test` builds it first, so that test files running side by side find it fresh. */
export function binary() {
  if (process.env.HELLAPAGOS_BIN) return process.env.HELLAPAGOS_BIN;
  const built = join(repository, 'bin', 'hellapagos');
  execFileSync('go', ['build', '-o', built, './cmd/hellapagos'], { cwd: repository, stdio: 'inherit' });
  return built;
}

/** Starts `hellapagos serve` on loopback, with a data folder of its own. Options: `port`, `scheme` and `env`. */
export async function startServer(flags = [], options = {}) {
  const [program, port] = [binary(), options.port ?? (await reservePort())];
  const data = mkdtempSync(join(tmpdir(), 'hellapagos-web-'));
  const url = `${options.scheme ?? 'http'}://127.0.0.1:${port}`;
  const args = ['serve', '--data', data, '--listen', `127.0.0.1:${port}`, '--rate-limit=false', ...flags];
  let child;
  process.on('exit', () => child.kill('SIGKILL'));

  async function start() {
    let log = '';
    child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'], env: { ...process.env, ...options.env } });
    child.stderr.on('data', (chunk) => (log += chunk));
    await until(() => {
      if (child.exitCode !== null) throw new Error(`The server exited:\n${log}`);
      return api('GET', '/v1/games').catch(() => false);
    }, 'the server to start');
  }

  async function kill(signal = 'SIGKILL') {
    if (child.kill(signal)) await once(child, 'exit');
  }

  async function stop() {
    await kill();
    rmSync(data, { recursive: true, force: true });
  }

  /** Calls the API, as `player` if one is given, and throws on a refusal. */
  async function api(method, path, { player, body } = {}) {
    const headers = { 'Content-Type': 'application/json', ...(player && { Authorization: `Bearer ${player.token}` }) };
    const reply = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
    return JSON.parse(text || 'null');
  }

  await start();
  return {
    url,
    port,
    program,
    data,
    api,
    start,
    kill,
    stop,
    signUp: (name) => api('POST', '/v1/players', { body: { name } }),
  };
}
