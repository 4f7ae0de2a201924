import { syncClock } from './lib/clock.js';
import { preferredLanguage, useLanguage } from './lib/i18n.js';
import { renewToken } from './lib/identity.js';
import { startRouter } from './lib/router.js';
import { onWake } from './lib/wake.js';
import { routes } from './routes.js';
import { drawBar } from './shell/bar.js';
import { startFollowing } from './shell/follow.js';
import { startTheme } from './shell/theme.js';

startTheme();
syncClock();
onWake(syncClock);
renewToken();
await useLanguage(preferredLanguage());
drawBar();
await startRouter(routes);
startFollowing();
