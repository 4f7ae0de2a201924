import { icon } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { pageTools } from '../moderation/tools.js';
import { aboutEvent } from '../tournament/about.js';
import { banner } from '../tournament/banner.js';
import { chatPanel } from '../tournament/chat.js';
import { entryPanel } from '../tournament/entry.js';
import { followTournament } from '../tournament/live.js';
import { announcements, messages } from '../tournament/news.js';
import { linkButton } from '../tournament/parts.js';
import { planPanel } from '../tournament/plan.js';
import { seriesPanel } from '../tournament/series.js';
import { standingsTab } from '../tournament/standings.js';
import { tablesTab } from '../tournament/tables.js';
import { tabbedPanel } from '../tournament/tabs.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { params, signal }) {
  const live = await followTournament(params.id, signal);
  const home = `/t/${params.id}`;
  /** @param {Wire.Tournament} now */
  const links = (now) => [
    now.status !== 'cancelled' && linkButton(`${home}/channel`, [icon('eye'), t('tour.watch')], 'small'),
    now.you?.organiser && linkButton(`${home}/console`, t('tour.console.title'), 'small primary'),
  ];
  const plan = live.part((now) => [now.status, now.stage, now.stages, now.owner, now.organisers], planPanel);
  fill(
    root,
    h(
      'div',
      { class: 'page tour-page', 'data-rules': live.now.preset === 'contest' ? null : 1 },
      banner(live, links),
      aboutEvent(live),
      messages(live),
      announcements(live),
      live.part((now) => now.series, seriesPanel),
      h(
        'div',
        { class: 'tour-layout' },
        h('div', { class: 'tour-own stack' }, entryPanel(live), chatPanel(live)),
        tabbedPanel(live, { standings: standingsTab, tables: tablesTab }, 'standings'),
        h(
          'div',
          { class: 'stack tight tour-plan' },
          plan,
          h('a', { class: 'small', href: `${home}/console` }, t('tour.organiser_link')),
          pageTools({ tournament: params.id }, signal),
        ),
      ),
    ),
  );
}
