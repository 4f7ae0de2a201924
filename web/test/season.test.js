import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertAccessible, DESKTOP, screenshot, until, useSite } from './harness.js';

const site = useSite();

const ODD_FILE = [
  'Clube de Faro;;;',
  'N.º;Atleta;Clube;Pontos',
  '1;Holm, Eva;Faro;1840,5',
  '2;Łucja <b>Nowak</b>;Porto;1700',
  '3;Rui Sá (desistiu);Faro;',
  '4;علی رضایی;Faro;1650',
  ';4 entries as of 1 March;;',
].join('\r\n');

const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).click();
const dialogOf = (page) => page.getByRole('dialog').last();
const idOf = (page) => /\/t\/(\w+)/.exec(page.url())[1];

async function inspect(page, name, options = { fullPage: true }) {
  await assertAccessible(page);
  await screenshot(page, `season-${name}`, options);
}

async function keepRecoveryCode(host) {
  await host.locator('.tour-code').waitFor();
  await dialogOf(host).getByRole('button').last().click();
}

async function chooseFile(host, text) {
  await press(host, 'Upload a roster');
  await host
    .getByLabel('Entry list')
    .setInputFiles({ name: 'faro.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
}

/** Changes a control of the grid, and waits for the grid that answers it. */
async function choose(host, change) {
  const before = await host.locator('.roster-grid table').elementHandle();
  await change();
  await until(() => before.evaluate((table) => !table.isConnected), 'the grid to be drawn again');
}

async function mapRoster(host) {
  await chooseFile(host, ODD_FILE);
  await host.getByText('Which column is what?').waitFor();
  assert.ok(await host.getByRole('button', { name: 'Import', exact: true }).isDisabled());
  await choose(host, () => host.getByLabel('Header row').selectOption('2'));
  for (const [letter, field] of Object.entries({ B: 'name', C: 'team', D: 'rating' }))
    await choose(host, () => host.getByLabel(`Column ${letter}`).selectOption(field));
  await host.getByText('Row 7 looks like a note').waitFor();
  await inspect(host, 'question', {});
  await choose(host, () => press(host, 'Leave the row out'));
  await choose(host, () => host.getByLabel('Import row 5').uncheck());
  await host.getByText('Rows read: 3. New: 3.').waitFor();
  assert.match(await dialogOf(host).innerText(), /not read: .?N\.º/);
  await inspect(host, 'grid', {});
  await press(host, 'Import');
  await host.getByText('Imported: 3 new').waitFor();
}

/** Has the players open their personal links. */
async function claim(id, owner, players) {
  const { entrants } = await site.server.api('GET', `/v1/tournaments/${id}/entrants`, { player: owner });
  for (const [index, { code }] of entrants.entries())
    await site.server.api('POST', `/v1/tournaments/${id}/claim`, { body: { code }, player: players[index] });
  return entrants;
}

/** Starts the event in the console, and rules on each round's table. */
async function run(host, owner, winners) {
  const path = `/v1/tournaments/${idOf(host)}`;
  await press(host, 'Start now');
  await press(dialogOf(host), 'Start now');
  for (let round = 1; round <= 3; round++) {
    await until(async () => (await site.server.api('GET', `${path}/tables?round=${round}`)).total, `round ${round}`);
    const ruling = { type: 'correct', round, table: 1, winners, reason: 'Played over the board' };
    await site.server.api('POST', `${path}/commands`, { body: ruling, player: owner });
  }
  await host.locator('.tour-champion').waitFor();
}

test('an organiser maps an odd file, runs an event, copies it, and sees the season’s table', async () => {
  const [owner, ...players] = await Promise.all(['Olga', 'a', 'b', 'c'].map((name) => site.server.signUp(name)));
  const host = await site.open('/tournaments/new', { player: owner, viewport: DESKTOP });
  await host.getByLabel('Tournament name').fill('Thursday in Faro');
  await host.getByLabel('Description').fill('Bring <snacks>.\nRules (https://club.example/a_(b)), javascript:x');
  await host.getByLabel('Start time').fill(`${new Date().getFullYear() + 1}-03-25T19:00`);
  await host.getByLabel('Show it in the public list').check();
  await press(host, 'New season');
  await host.getByLabel('Season name').fill('Spring');
  await press(host, 'Create the season');
  await host.getByRole('dialog').waitFor({ state: 'detached' });
  await inspect(host, 'editor');
  await press(host, 'Create the tournament');
  await keepRecoveryCode(host);
  const first = idOf(host);
  const links = await host.locator('.tour-description a').evaluateAll((all) => all.map((link) => link.href));
  assert.deepEqual(links, ['https://club.example/a_(b)']);

  await mapRoster(host);
  const entrants = await claim(first, owner, players);
  assert.deepEqual(
    entrants.map(({ name, team, rating }) => [name, team, rating]),
    [
      ['Holm, Eva', 'Faro', 1840.5],
      ['Łucja <b>Nowak</b>', 'Porto', 1700],
      ['علی رضایی', 'Faro', 1650],
    ],
  );

  const ali = await site.open('/', { player: players[2], language: 'fa' });
  await ali.getByRole('link', { name: 'Thursday in Faro' }).waitFor();
  await inspect(ali, 'home');
  await follow(ali, 'Thursday in Faro');
  await ali.locator('.event-chat-form input').fill('سلام <i>');
  await ali.keyboard.press('Enter');
  await host.getByRole('log').getByText('سلام <i>').waitFor();
  await host.getByLabel('Message', { exact: true }).fill('Welcome!');
  await host.keyboard.press('Enter');
  await ali.getByRole('log').getByText('Welcome!').waitFor();
  await inspect(ali, 'event');
  await inspect(host, 'console');
  await host.getByRole('log').getByRole('button', { name: 'علی رضایی' }).click();
  await press(dialogOf(host), 'Mute');
  await press(dialogOf(host), 'Mute');
  await ali.locator('.event-chat-form').waitFor({ state: 'detached' });
  await ali.goto('about:blank');
  await run(host, owner, [1, 2]);

  await press(host, 'Run it again');
  assert.match(await host.getByLabel('Start time').inputValue(), /-04-01T19:00$/);
  await host.getByLabel('Repeat').selectOption('week');
  await inspect(host, 'copy', {});
  await press(host, 'Create the tournament');
  await keepRecoveryCode(host);
  assert.notEqual(idOf(host), first);
  await chooseFile(host, 'Name,First name\nHolm,Eva\nNowak,Łucja\nرضایی,علی\n');
  await press(host, 'Import');
  await host.getByText('Imported: 3 new').waitFor();
  await claim(idOf(host), owner, players);
  await run(host, owner, [2]);
  await host.getByRole('link', { name: 'The next event' }).waitFor();

  await follow(host, 'Season: Spring');
  const rows = () => host.locator('tbody tr').evaluateAll((all) => all.map((row) => row.innerText.split('\t')));
  await host.locator('tbody').waitFor();
  assert.deepEqual(await rows(), [
    ['1', 'Łucja Nowak', '6', '2'],
    ['2', 'Eva Holm', '3', '2'],
    ['3', 'علی رضایی', '0', '2'],
  ]);
  assert.equal(await host.locator('.tour-card').count(), 3);
  const [file] = await Promise.all([host.waitForEvent('download'), host.getByRole('link', { name: /CSV/ }).click()]);
  assert.ok(readFileSync(await file.path(), 'utf8').includes(`1,${players[1].id},Łucja Nowak,6,2`));
  await host.getByRole('searchbox').fill('nowak lucja');
  await until(async () => (await rows()).length === 1, 'the search');

  await ali.goto(host.url());
  await ali.locator('tbody').waitFor();
  await inspect(ali, 'table');
});

test('the grid fits a phone, in Persian', async () => {
  const owner = await site.server.signUp('Olga');
  const { id } = await site.server.api('POST', '/v1/tournaments', { body: { name: 'جام' }, player: owner });
  const host = await site.open(`/t/${id}/console`, { player: owner, language: 'fa' });
  await press(host, 'بارگذاری فهرست');
  const buffer = Buffer.from('سارا,یزد\nعلی,شیراز\n');
  await host.getByLabel('فایل فهرست').setInputFiles({ name: 'club.csv', mimeType: 'text/csv', buffer });
  await press(host, 'همین‌گونه خوانده شود');
  await host.getByText('۲ ردیف خوانده شد').waitFor();
  await inspect(host, 'grid-phone', {});
  assert.ok(await dialogOf(host).evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
});

test('an organiser picks a file’s encoding by its names, and leaves out those who are listed twice', async () => {
  const owner = await site.server.signUp('Olga');
  const { id } = await site.server.api('POST', '/v1/tournaments', { body: { name: 'Cup' }, player: owner });
  const host = await site.open(`/t/${id}/console`, { player: owner });
  const turkish = 'Ay\xfee Y\xfdlmaz;ayse@example.com\n\xc7a\xf0la;cagla@example.com\n';
  await chooseFile(host, Buffer.from(`Ad Soyad;E-posta\n${turkish}${turkish}`, 'latin1'));
  await host.getByText('Choose the encoding').waitFor();
  assert.ok(await host.getByRole('button', { name: 'Import', exact: true }).isDisabled());
  assert.match(await host.getByRole('option', { name: 'Turkish' }).textContent(), /Ayşe Yılmaz · Çağla/);
  await screenshot(host, 'roster-encoding');
  await choose(host, () => host.getByLabel('Encoding').selectOption('windows-1254'));
  await host.getByText('Row 4 seems to be the same person as row 2').waitFor();
  await screenshot(host, 'roster-doubles');
  await choose(host, () => press(host, 'Leave the rows out'));
  await press(host, 'Import');
  await host.getByText('Imported: 2 new').waitFor();
  const { entrants } = await site.server.api('GET', `/v1/tournaments/${id}/entrants`, { player: owner });
  assert.deepEqual(
    entrants.map(({ name }) => name),
    ['Ayşe Yılmaz', 'Çağla'],
  );
});
