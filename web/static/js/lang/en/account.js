/** @type {import('../../lib/i18n.js').Messages} */
export default {
  'account.title': 'Your player',
  'account.nobody': 'You need only a name to play.',
  'account.pick_name': 'Pick a name',
  'account.text': 'There is no password: this browser remembers you.',
  'account.transfer': 'Play on another device',
  'account.transfer_text':
    'Open this on your other device. It works once, until {time}. Whoever has it can play as you.',
  'account.arrive': 'Enter a code from another device',
  'account.sign_out_others': 'Sign out my other devices',
  'account.signed_out_others': 'Your other devices are signed out.',
  'account.erase': 'Erase me',
  'account.erase_text':
    'Your name and chat are erased for good, and you lose your seats. Past games stay, without your name.',
  'account.erase_yes': 'Erase for good',
  'account.erased': 'You have been erased.',
  'transfer.title': 'Continue on this device',
  'transfer.code': 'Code',
  'transfer.hint': 'Get it on your other device, under “Play on another device”.',
  'transfer.replaces': 'This browser will stop being {name}.',
  'transfer.go': 'Continue here',
  'transfer.done': 'Welcome back, {name}.',
  'reclaim.title': 'Your seat is waiting',
  'reclaim.text': 'The host sent this link to give you your seat back. It works once, and the table is told.',
  'reclaim.go': 'Take my seat back',
};
