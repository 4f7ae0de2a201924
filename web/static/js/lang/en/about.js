/** @type {import('../../lib/i18n.js').Messages} */
export default {
  'about.link': 'About this site',
  'about.title': 'About {name}',
  'about.what': 'A place to play a survival game of secret choices and votes, with friends or in tournaments.',
  'about.contact': 'Contact',
  'about.no_contact': 'The owner of this site has given no contact.',
  'about.conduct': 'Rules of conduct',
  'about.conduct.one': 'Enter an event once, as one player.',
  'about.conduct.alone': 'Bluffs and deals at the table are the game. Agreeing beforehand who will win is cheating.',
  'about.conduct.kind': 'No harassment, threats or hate, in chat or in names. Don’t post anyone’s personal details.',
  'about.conduct.bots': 'A program that plays must be declared as a bot.',
  'about.conduct.report': 'Report whoever breaks these rules. Moderators can hide a name or ban a player.',
  'about.stored': 'What this site stores',
  'about.stored.player': 'Your name, a random ID, and any ways of signing in that you add, until you erase them.',
  'about.stored.games': 'Your moves, results and rating. Public and tournament games can be watched and replayed.',
  'about.stored.chat': 'Chat for 30 days, and reports for 90.',
  'about.stored.events': 'Your answer to an event’s question, and its organisers’ messages to you.',
  'about.stored.address':
    'Not your network address. An event keeps a coded form of it for 180 days, to find entries from one network.',
  'about.stored.device': 'On your device: your sign-in, with one cookie, and your settings. There are no trackers.',
  'about.stored.erase':
    'You can export or erase your player from your account. Your moves then stay, with no name. Backups that were made earlier stay until the owner deletes them.',
  'about.version': 'Version {version}',

  'api.title': 'API reference',
  'api.in_english': 'The reference is written in English.',
  'api.search': 'Find a route',
  'api.found': { one: '{count} route', other: '{count} routes' },
};
