import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { assertAccessible, screenshot, until, useSite } from './harness.js';

// Each entrant's network is the one that a proxy on loopback vouches for.
const site = useSite(['--trusted-proxies', '127.0.0.1/32']);

const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const openTab = (page, name) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click();

async function order(page, name, fields = {}, scope = page) {
  await press(scope, name);
  const dialog = page.getByRole('dialog', { name, exact: true });
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await press(dialog, name);
  await dialog.waitFor({ state: 'detached' });
}

async function inspect(page, name) {
  await assertAccessible(page);
  await screenshot(page, `prize-${name}`, { fullPage: true });
}

async function joinFrom(address, path, name) {
  const player = await site.server.signUp(name);
  const reply = await fetch(`${site.server.url}${path}/commands`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${player.token}`, 'X-Forwarded-For': address },
    body: JSON.stringify({ type: 'join', password: 'sesame', answer: 'none' }),
  });
  assert.equal(reply.status, 200);
  return player;
}

/** Everyone builds and nobody is expelled, until the game is over. */
const playOut = (game, players) =>
  until(async () => {
    for (const player of players) {
      const { phase, step, you } = await site.server.api('GET', `/v1/games/${game}`, { player });
      if (phase === 'over') return true;
      if (!you.legal || you.move) continue;
      const move = {
        choose: { actions: ['build'] },
        vote: {},
        board: { leave: you.legal.targets?.slice(0, you.legal.leave) },
      };
      await site.server.api('POST', `/v1/games/${game}/commands`, {
        player,
        body: { type: phase, step, ...move[phase] },
      });
    }
    return false;
  }, 'the game to end');

test('a prize event: a password, a question, a ring, a name hidden on air, and a word to the winner', async () => {
  const [organiser, sara] = [await site.server.signUp('Organiser'), await site.server.signUp('Sara')];
  const host = await site.open('/tournaments/new', { player: organiser });
  await host.getByLabel('Tournament name').fill('Prize Open');
  await host.getByLabel('Password').fill('sesame');
  await host.getByLabel('A question for each entrant').fill('How do we reach you?');
  await host.getByLabel('Rounds', { exact: true }).fill('1');
  for (const [menu, language] of [
    ['Language', 'فارسی'],
    ['زبان', 'English'],
  ]) {
    await press(host, menu);
    await press(host, language);
  }
  await host.getByRole('button', { name: 'Create the tournament' }).dblclick();
  await host.waitForURL(/console/);
  await host.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  const mine = await site.server.api('GET', '/v1/tournaments?mine=true', { player: organiser });
  assert.deepEqual(
    mine.tournaments.map(({ name }) => name),
    ['Prize Open'],
  );
  const { id } = mine.tournaments[0];
  const path = `/v1/tournaments/${id}`;

  const phone = await site.open(`/t/${id}`, { player: sara, allow: [/403/] });
  await phone.getByLabel('How do we reach you?').fill('sara@example.org');
  await phone.getByLabel('Password').fill('wrong');
  await press(phone, 'Join');
  await phone.getByText('That is not the password').waitFor();
  await inspect(phone, 'entry');
  await phone.getByLabel('Password').fill('sesame');
  await press(phone, 'Join');
  await phone.getByText('Your place').waitFor();
  const others = [await joinFrom('192.0.2.1', path, 'Rudeword'), await joinFrom('192.0.2.2', path, 'Omid')];
  for (const last of [1, 2, 3]) await joinFrom(`2001:db8::${last}`, path, `Twin ${last}`);

  await openTab(host, 'Flags');
  await host.getByText('3 entrants from one network').waitFor();
  await order(host, 'Disqualify them all', { Reason: 'One person' });
  await host.getByRole('button', { name: 'Reinstate them all' }).waitFor();
  await inspect(host, 'flags');
  await order(host, 'Start now');

  await phone.waitForURL(/\/g\//);
  const game = phone.url().split('/').at(-1);
  const air = await site.open(`/t/${id}/channel`);
  await air.getByText('Rudeword').first().waitFor();
  await openTab(host, 'Entrants');
  const manage = (name) => press(host.getByRole('row').filter({ hasText: name }), 'Manage');
  await manage('Rudeword');
  await order(host, 'Hide name');
  for (const page of [air, phone]) {
    await page.getByText('#2', { exact: true }).first().waitFor();
    await until(async () => !(await page.content()).includes('Rudeword'), 'the name to be gone');
  }

  await playOut(game, [sara, ...others]);
  await until(async () => (await site.server.api('GET', path)).status === 'over');
  const ruling = { type: 'correct', round: 1, table: 1, winners: [1], reason: 'By agreement' };
  await site.server.api('POST', `${path}/commands`, { player: organiser, body: ruling });
  await manage('Sara');
  await host.getByText('sara@example.org').waitFor();
  await inspect(host, 'manage');
  await order(host, 'Send a message', { Message: 'The prize is yours' });
  await phone.reload();
  await phone.getByText('The prize is yours').waitFor();
  await phone.getByText('An organiser corrected this game').waitFor();
  await screenshot(phone, 'prize-table');
});

test('a moderator bans a reported player for a time, and undoes it', async () => {
  const [moderator, rude] = [await site.server.signUp('Moderator'), await site.server.signUp('Rudeword')];
  execFileSync(site.server.program, ['moderator', 'add', moderator.id, '--data', site.server.data]);
  const reporter = await site.open(`/p/${rude.id}`, { player: await site.server.signUp('Sara') });
  await order(reporter, 'Report', { 'What is wrong?': 'The name' });

  const page = await site.open('/moderation', { player: moderator });
  await order(page, 'Ban', { Reason: 'An insult', Days: '7' });
  await assert.rejects(site.server.api('GET', '/v1/me', { player: rude }), /banned.*An insult/);
  await inspect(page, 'moderation');
  await order(page, 'Lift the ban', {}, page.getByRole('listitem').first());
  await site.server.api('GET', '/v1/me', { player: rude });
});
