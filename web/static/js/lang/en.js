import about from './en/about.js';
import account from './en/account.js';
import championship from './en/championship.js';
import club from './en/club.js';
import conduct from './en/conduct.js';
import organiser from './en/console.js';
import contest from './en/contest.js';
import editor from './en/editor.js';
import errors from './en/errors.js';
import home from './en/home.js';
import keys from './en/keys.js';
import lobby from './en/lobby.js';
import moderation from './en/moderation.js';
import news from './en/news.js';
import playing from './en/playing.js';
import ratings from './en/ratings.js';
import reasons from './en/reasons.js';
import review from './en/review.js';
import rules from './en/rules.js';
import shell from './en/shell.js';
import table from './en/table.js';
import tournament from './en/tournament.js';
import watch from './en/watch.js';
import words from './en/words.js';

export const direction = 'ltr';

/** @type {import('../lib/i18n.js').Messages} */
export default {
  ...about,
  ...account,
  ...championship,
  ...club,
  ...conduct,
  ...organiser,
  ...contest,
  ...editor,
  ...errors,
  ...home,
  ...keys,
  ...lobby,
  ...moderation,
  ...news,
  ...playing,
  ...ratings,
  ...reasons,
  ...review,
  ...rules,
  ...shell,
  ...table,
  ...tournament,
  ...watch,
  ...words,
};
