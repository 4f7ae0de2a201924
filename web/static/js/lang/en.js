export const direction = 'ltr';

/** @type {import('../lib/i18n.js').Messages} */
export default {
  // The shell
  'app.name': 'Hellapagos',
  'bar.language': 'Language',
  'bar.light': 'Light theme',
  'bar.dark': 'Dark theme',
  'common.close': 'Close',
  'common.cancel': 'Cancel',
  'common.home': 'Back to the beach',
  'common.loading': 'Loading…',
  'common.more': 'Show more',
  'common.erased': 'Former player',
  'name.title': 'What shall we call you?',
  'name.label': 'Your name',
  'name.hint': 'No account needed. Other players see this name.',
  'name.go': 'Continue',
  'share.link': 'Link',
  'share.copy': 'Copy',
  'share.share': 'Share',
  'share.copied': 'Copied.',
  'share.copy_by_hand': 'The link is selected: copy it from there.',
  'share.qr': 'QR code of the link',

  // Errors, by the server's code
  'error.title': 'That didn’t work',
  'error.unknown': 'Something went wrong.',
  'error.offline': 'The server can’t be reached. Check your connection.',
  'error.page_missing': 'This page didn’t load. Check your connection and reload.',
  'error.malformed': 'The server couldn’t read that.',
  'error.bad_name': 'That name can’t be used. Try a short one, in letters.',
  'error.bad_option': 'A setting is out of range.',
  'error.bad_roster': 'The roster can’t be read.',
  'error.illegal_move': 'That move isn’t allowed now.',
  'error.unauthenticated': 'You are signed out. Enter a name to play.',
  'error.not_seated': 'You have no seat at this table.',
  'error.not_host': 'Only the host can do that.',
  'error.forbidden': 'You aren’t allowed to do that.',
  'error.banned': 'You are banned from this server.',
  'error.not_found': 'Nothing is here. The link or code may be wrong, used or expired.',
  'error.stale_step': 'Too late: the game had moved on before your move arrived.',
  'error.table_full': 'This table is full.',
  'error.too_few_players': 'There are too few players to start.',
  'error.already_started': 'It has already started.',
  'error.name_taken': 'Someone here already has that name. Pick another.',
  'error.not_over': 'The game isn’t over yet.',
  'error.conflict': 'That can’t be done right now.',
  'error.too_large': 'That is too long.',
  'error.rate_limited': 'Too fast. Wait a moment and try again.',
  'error.unavailable': 'The server is busy. Try again in a moment.',
  'error.parked': 'This table is stopped until the server’s operator repairs it.',

  // Tournaments and ratings

  // Watching
};
