// Reserves loopback ports for programs that must be told where to listen, or that restart.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

// Ports come in pairs: the even one is handed out, and a listener on the odd one tells every other
// process that the pair is taken. They lie below those that the system hands out by itself.
// The Go package test/ports keeps to the same scheme.
const FIRST_PORT = 20_000;
const PAIR_COUNT = 6_000;

/** Gives a listener that lets the process end, or null if the port is taken. */
async function tryListening(port) {
  const listener = createServer().listen(port, '127.0.0.1').unref();
  try {
    await once(listener, 'listening');
    return listener;
  } catch (error) {
    if (error.code === 'EADDRINUSE') return null;
    throw error;
  }
}

/** Gives a port that nothing listens on. It is not given again until this process ends. */
export async function reservePort() {
  const firstPair = randomInt(PAIR_COUNT);
  for (let step = 0; step < PAIR_COUNT; step++) {
    const port = FIRST_PORT + 2 * ((firstPair + step) % PAIR_COUNT);
    const claim = await tryListening(port + 1);
    if (!claim) continue;
    const probe = await tryListening(port);
    if (probe) {
      await once(probe.close(), 'close');
      return port;
    }
    claim.close();
  }
  throw new Error('No port is free on loopback');
}
