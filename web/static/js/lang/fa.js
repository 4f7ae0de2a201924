import about from './fa/about.js';
import account from './fa/account.js';
import championship from './fa/championship.js';
import club from './fa/club.js';
import conduct from './fa/conduct.js';
import organiser from './fa/console.js';
import contest from './fa/contest.js';
import editor from './fa/editor.js';
import errors from './fa/errors.js';
import home from './fa/home.js';
import keys from './fa/keys.js';
import lobby from './fa/lobby.js';
import moderation from './fa/moderation.js';
import news from './fa/news.js';
import playing from './fa/playing.js';
import ratings from './fa/ratings.js';
import reasons from './fa/reasons.js';
import review from './fa/review.js';
import rules from './fa/rules.js';
import shell from './fa/shell.js';
import table from './fa/table.js';
import tournament from './fa/tournament.js';
import watch from './fa/watch.js';
import words from './fa/words.js';

export const direction = 'rtl';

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
