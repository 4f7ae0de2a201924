import { syncClock } from './lib/clock.js';
import { startCookie } from './lib/cookie.js';
import { preferredLanguage, useLanguage } from './lib/i18n.js';
import { finishSignOut, renewToken, retryRefusedTokens } from './lib/identity.js';
import { startPush } from './lib/push.js';
import { startRouter } from './lib/router.js';
import { session } from './lib/session.js';
import { onWake } from './lib/wake.js';
import { routes } from './routes.js';
import { drawBar } from './shell/bar.js';
import { startFollowing } from './shell/follow.js';
import { watchSignOut } from './shell/signed-out.js';
import { startTheme } from './shell/theme.js';

startTheme();
syncClock();
onWake(syncClock);
await Promise.all([useLanguage(preferredLanguage()), startCookie()]);
// A refusal shows as the notice that this device is signed out.
finishSignOut().then(renewToken, () => {});
retryRefusedTokens();
onWake(retryRefusedTokens);
session.addEventListener('change', retryRefusedTokens);
startPush();
drawBar();
watchSignOut();
await startRouter(routes);
startFollowing();
