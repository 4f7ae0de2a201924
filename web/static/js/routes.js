/** @type {import('./lib/router.js').Routes} */
export const routes = {
  // Playing
  '/': () => import('./pages/home.js'),

  // Tournaments and ratings

  // Watching
};
