// Sets tournaments up through the API, for the tests of those who watch them.
import { until } from './server.js';
import { tableAt } from './tables.js';

const UNHURRIED = { choose: 3600, vote: 3600, board: 3600 };

/** A tournament of people, who move only when the test says. */
export async function createCup(server, people, plan = {}, organiser = undefined) {
  const host = organiser ?? (await server.signUp('Host'));
  const body = { name: 'Winter <b>Open</b>', table_size: 3, caster_delay: 60, timers: UNHURRIED, ...plan };
  const { id } = await server.api('POST', '/v1/tournaments', { player: host, body });
  const path = `/v1/tournaments/${id}`;
  const send = (command, player = host) => server.api('POST', `${path}/commands`, { player, body: command });
  const players = await Promise.all(people.map(server.signUp));
  for (const player of players) await send({ type: 'join' }, player);

  /** Waits for a round's games. Each table's players are in the order of their seats. */
  async function tables(round) {
    const seated = await until(async () => {
      const page = await server.api('GET', `${path}/tables?round=${round}`);
      return page.tables.length > 0 && page.tables;
    });
    const open = async ({ game }) => {
      const { seats } = await until(() => server.api('GET', `/v1/games/${game}`).catch(() => false));
      const sitting = seats.map((seat) => players.find((player) => player.id === seat.player));
      return tableAt(server, game, sitting);
    };
    return Promise.all(seated.map(open));
  }
  const issueLink = async () => (await server.api('POST', `${path}/caster-links`, { player: host })).secret;
  return { id, host, players, send, tables, issueLink };
}

/** Has everyone make quiet moves, and gives the last view. */
export const playOut = (table, action) =>
  until(async () => {
    await table.move(table.players, action);
    const view = await table.view();
    return view.phase === 'over' && view;
  });

/** Plays a round's choices, and then has all but the first seat vote against the first. */
export async function expelFirst(table) {
  await table.move(table.players);
  const { step } = await table.view();
  for (const [seat, player] of table.players.entries())
    await table.send(player, { type: 'vote', step, expel: seat ? 0 : 1 });
}

/**
 * Answers a page's socket with these events. Nothing can shorten a real feed's delay, so tests of how one is shown
 * put it together from a game that is over. `more` sends later events, and `freeze` stops the page's clock, so that
 * what they bring stays up.
 */
export function scriptedFeed(events) {
  let send;
  const more = (later) => later.forEach(([type, data]) => send(type, data));
  const prepare = async (context) => {
    await context.clock.install({ time: 0 });
    await context.routeWebSocket('**/v1/socket', (socket) => {
      socket.onMessage((frame) => {
        send = (type, data) => socket.send(JSON.stringify({ type, topic: JSON.parse(frame).topic, data }));
        more(events);
      });
      socket.send(JSON.stringify({ type: 'ping', spread_ms: 0 }));
    });
  };
  async function freeze(page) {
    await page.locator('.watch-badge').waitFor();
    // A page takes a longer jump for a sleep, and connects again.
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
  }
  return { prepare, more, freeze, fragment: `#${'A'.repeat(26)}` };
}
