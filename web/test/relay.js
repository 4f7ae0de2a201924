// A bad network between the browser and the test's server. It passes no WebSocket.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Change its fields at any time: `latencyMs` delays each API call, `streams: false` refuses SSE, `dropReplies` loses
 * the answers to commands after the server took them, and `dropCommands` loses the commands themselves.
 */
export async function startRelay(server) {
  const streaming = new Set();
  const relay = { latencyMs: 0, streams: true, dropReplies: false, dropCommands: false, commands: [] };

  const listener = createServer(async (incoming, reply) => {
    const body = Buffer.concat(await incoming.toArray().catch(() => []));
    const [isCommand, isStream] = ['/commands', '/stream'].map((end) => incoming.url.endsWith(end));
    const lose = () => reply.writeHead(502).end();
    if (isCommand) relay.commands.push(JSON.parse(body));
    if ((isCommand && relay.dropCommands) || (isStream && !relay.streams)) return lose();
    if (incoming.url.startsWith('/v1/')) await sleep(relay.latencyMs);
    if (isStream) streaming.add(reply);

    const onward = request(
      server.url + incoming.url,
      { method: incoming.method, headers: incoming.headers },
      (answer) => {
        if (isCommand && relay.dropReplies) return lose();
        reply.writeHead(answer.statusCode, answer.headers).flushHeaders();
        answer.pipe(reply);
      },
    );
    onward.on('error', () => reply.destroy()).end(body);
    reply.on('close', () => onward.destroy());
  });
  listener.on('upgrade', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(listener.listen(0, '127.0.0.1'), 'listening');

  relay.url = `http://127.0.0.1:${listener.address().port}`;
  relay.cutStreams = () => {
    relay.streams = false;
    streaming.forEach((reply) => reply.destroy());
  };
  relay.stop = () => listener.close().closeAllConnections();
  return relay;
}
