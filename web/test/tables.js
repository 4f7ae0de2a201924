// Sets tables up through the API, and reads the game screen.
import { pathToFileURL } from 'node:url';
import { repository, until } from './server.js';

const UNHURRIED = { choose: 600, vote: 600, board: 600 };

/** A language's messages, with `{placeholders}` as they stand. */
export const wordsIn = async (language) =>
  (await import(pathToFileURL(`${repository}web/static/js/lang/${language}.js`))).default;

/** A lobby of these people, the first of whom hosts it. No clock runs out unless `settings` has timers. */
export async function gather(server, names, settings = {}) {
  const players = await Promise.all(names.map(server.signUp));
  const { id } = await server.api('POST', '/v1/games', {
    player: players[0],
    body: { timers: UNHURRIED, ...settings },
  });
  const table = tableAt(server, id, players);
  for (const player of players.slice(1)) await table.send(player, { type: 'join' });
  return table;
}

/** Like `gather`, and started. */
export async function deal(server, names, settings) {
  const table = await gather(server, names, settings);
  await table.send(table.players[0], { type: 'start' });
  return table;
}

export function tableAt(server, id, players = []) {
  let version = 0;
  const view = (player) => server.api('GET', `/v1/games/${id}?min_version=${version}`, { player });
  async function send(player, body) {
    const reply = await server.api('POST', `/v1/games/${id}/commands`, { player, body });
    version = Math.max(version, reply.version);
  }

  /** Makes a quiet move for each of these players who has one to make. */
  async function move(movers, action = 'build') {
    const { step } = await view();
    for (const player of movers) {
      const { phase, you, step: now } = await view(player);
      if (!you?.legal || you.move || now !== step) continue;
      const moves = {
        choose: { actions: [action] },
        vote: { expel: null },
        board: { leave: you.legal.targets?.slice(0, you.legal.leave) },
      };
      await send(player, { type: phase, step, ...moves[phase] });
    }
  }

  /** Waits until the server holds a move of this player's, and gives it. */
  const moveOf = (player) => until(async () => (await view(player)).you.move, `a move by ${player.name}`);
  return { id, path: `/g/${id}`, players, view, send, move, moveOf };
}

export const atStep = (page, step) => page.locator(`.dock[data-step="${step}"]`).waitFor();
export const option = (page, value) => page.locator(`.option[value="${value}"]`);
export const moveIs = (page, state) => page.locator(`.sent[data-state=${state}]`).waitFor();
export const linkIs = (page, link) => page.locator(`[data-link=${link}]`).waitFor();
export async function press(scope, name) {
  await scope.getByRole('button', { name, exact: true }).click();
  // A closed dialog stays in the page until the next frame, and its text would be found twice.
  const page = scope.page?.() ?? scope;
  await page.locator('dialog:not([open])').first().waitFor({ state: 'detached' });
}

/** Headless Chromium shows every tab, so this says what a real one would. */
export const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);

/**
 * Makes each beat of a playback last this long, and leaves the page's other timers alone. The bundle renames functions
 * but not properties, so a beat's timer is known by its source. `window.pacedBeats` counts them.
 */
export const paceBeats = (page, beatMs) =>
  page.evaluate((paced) => {
    const { setTimeout: real } = window;
    window.pacedBeats = 0;
    window.setTimeout = (task, ms) => {
      if (!/\.beat\b/.test(task)) return real(task, ms);
      window.pacedBeats++;
      return real(task, paced);
    };
  }, beatMs);
