import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { showPage } from '../lib/router.js';
import { qrCode, shareBox } from '../lib/share.js';
import { aboutEvent } from '../tournament/about.js';
import { banner } from '../tournament/banner.js';
import { chatPanel } from '../tournament/chat.js';
import { copyButton } from '../tournament/console/again.js';
import { auditTab } from '../tournament/console/audit.js';
import { budgetNotice } from '../tournament/console/budget.js';
import { controls } from '../tournament/console/controls.js';
import { entrantsTab } from '../tournament/console/entrants.js';
import { flagsTab } from '../tournament/console/flags.js';
import { reportsTab } from '../tournament/console/reports.js';
import { lockedOut, settingsTab } from '../tournament/console/staff.js';
import { tableTools } from '../tournament/console/tables.js';
import { webhooksTab } from '../tournament/console/webhooks.js';
import { followTournament } from '../tournament/live.js';
import { announcements } from '../tournament/news.js';
import { linkButton } from '../tournament/parts.js';
import { standingsTab } from '../tournament/standings.js';
import { tablesTab } from '../tournament/tables.js';
import { tabbedPanel } from '../tournament/tabs.js';

/** @type {Record<string, import('../tournament/tabs.js').Tab>} */
const TABS = {
  entrants: entrantsTab,
  tables: (live) => tablesTab(live, (table) => tableTools(live, table)),
  standings: standingsTab,
  flags: flagsTab,
  reports: reportsTab,
  audit: auditTab,
  webhooks: webhooksTab,
  settings: settingsTab,
};

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { params, signal }) {
  const live = await followTournament(params.id, signal);
  const home = `/t/${params.id}`;
  const admitted = () => Boolean(live.now.you?.organiser);
  const wasAdmitted = admitted();
  live.watch(() => admitted() !== wasAdmitted && showPage());
  /** @param {Wire.Tournament} now */
  const links = (now) => [
    linkButton(home, t('tour.console.public_page'), 'small'),
    linkButton(`${home}/channel`, t('tour.watch'), 'small'),
    admitted() && now.status !== 'cancelled' && linkButton(`${home}/desk`, t('tour.console.desk'), 'small'),
    admitted() && copyButton(live),
  ];
  const body = () => {
    const first = live.now.status === 'open' ? 'entrants' : 'tables';
    const invite = live.part(
      (now) => now.status,
      (now) => now.status === 'open' && now.entry !== 'roster' && invitation(home),
    );
    return [
      controls(live),
      budgetNotice(live),
      aboutEvent(live),
      announcements(live),
      invite,
      tabbedPanel(live, TABS, first),
      chatPanel(live),
    ];
  };
  fill(root, h('div', { class: 'page tour-page' }, banner(live, links), wasAdmitted ? body() : lockedOut(live)));
}

/** @param {string} home */
const invitation = (home) =>
  h(
    'section',
    { class: 'panel row tour-invite' },
    h('div', { class: 'grow stack tight' }, h('h2', null, t('tour.console.invite')), shareBox(home)),
    qrCode(home),
  );
