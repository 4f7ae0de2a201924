/** @type {import('./lib/router.js').Routes} */
export const routes = {
  // The site
  '/about': () => import('./pages/about.js'),
  '/api': () => import('./pages/api.js'),

  // Playing
  '/': () => import('./pages/home.js'),
  '/g/:id': () => import('./pages/game.js'),
  '/j/:code': () => import('./pages/code.js'),
  '/quick': () => import('./pages/quick.js'),
  '/seat': () => import('./pages/seat.js'),

  // The player
  '/account': () => import('./pages/account.js'),
  '/games': () => import('./pages/games.js'),
  '/sign-in': () => import('./pages/sign-in.js'),
  '/sign-in/return': () => import('./pages/sign-in-return.js'),
  '/transfer': () => import('./pages/transfer.js'),

  // Tournaments and ratings
  '/tournaments': () => import('./pages/tournaments.js'),
  '/tournaments/new': () => import('./pages/tournament-new.js'),
  '/t/:id': () => import('./pages/tournament.js'),
  '/t/:id/console': () => import('./pages/tournament-console.js'),
  '/t/:id/championship': () => import('./pages/championship.js'),
  '/s/:id': () => import('./pages/season.js'),
  '/moderation': () => import('./pages/moderation.js'),
  '/leaderboard': () => import('./pages/leaderboard.js'),
  '/p/:id': () => import('./pages/player.js'),

  // Watching
  '/g/:id/replay': () => import('./pages/replay.js'),
  '/t/:id/channel': () => import('./pages/channel.js'),
  '/t/:id/desk': () => import('./pages/desk.js'),
  '/embed/g/:id': () => import('./pages/embed-game.js'),
  '/embed/t/:id': () => import('./pages/embed-tournament.js'),
  '/embed/t/:id/overlay': () => import('./pages/overlay.js'),
};
