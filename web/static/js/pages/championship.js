import { get } from '../lib/api.js';
import { icon } from '../lib/art.js';
import { onChange } from '../lib/changes.js';
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { me } from '../lib/session.js';
import { shareBox } from '../lib/share.js';
import { badge, entrantName, eventName, linkButton, panel, zonedTime } from '../tournament/parts.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { params, signal }) {
  const body = h('div', { class: 'stack' });
  async function read() {
    /** @type {Wire.Championship} */
    const now = await get(`/v1/tournaments/${params.id}/championship`, { signal });
    setTitle(eventName(now.final));
    redraw(body, now, () => championship(now));
  }
  await read();
  onChange(['events', 'players'], read, signal);
  fill(root, h('div', { class: 'page' }, body, shareBox(`/t/${params.id}/championship`)));
}

/** @param {Wire.Championship} now */
function championship({ final, qualifiers, invited }) {
  const places = qualifiers.reduce((sum, { top }) => sum + top, 0);
  const qualified = qualifiers.flatMap((qualifier) => qualifier.qualified);
  const own = [...qualified, ...invited].find(({ player }) => player === me()?.id);
  const awaited = own?.status === 'invited' && final.status === 'open';
  return [
    h('h1', null, h('bdi', null, eventName(final))),
    panel(
      t('tour.format.final'),
      facts(final),
      h('p', null, t('champ.taken', { taken: qualified.length, places })),
      awaited && h('p', { class: 'notice good' }, t('champ.you')),
      h('div', null, linkButton(`/t/${final.id}`, [icon('trophy'), t('champ.to_final')], 'primary')),
    ),
    panel(
      t('champ.qualifiers'),
      qualifiers.length
        ? h('ul', { class: 'plain tour-cards' }, qualifiers.map(qualifierCard))
        : h('p', { class: 'muted' }, t('champ.no_qualifiers')),
      h('p', { class: 'muted small' }, t('champ.how')),
    ),
    invited.length > 0 && panel(t('champ.by_organisers'), holders(invited)),
  ];
}

/** @param {Wire.TournamentSummary} event */
const facts = (event) =>
  h('p', { class: 'row small' }, badge('status', event.status), event.starts_at && zonedTime(event.starts_at));

/** @param {Wire.QualifierPlaces} qualifier */
function qualifierCard({ tournament, top, qualified, has_qualifiers }) {
  const name = h('bdi', null, eventName(tournament) || t('champ.qualifier'));
  return h(
    'li',
    { class: 'tour-card stack tight' },
    h('h3', null, h('a', { href: `/t/${tournament.id}` }, name)),
    facts(tournament),
    h('p', { class: 'muted small' }, t('champ.taken', { taken: qualified.length, places: top })),
    qualified.length > 0 && holders(qualified),
    has_qualifiers && h('a', { class: 'small', href: `/t/${tournament.id}/championship` }, t('champ.own_qualifiers')),
  );
}

/** @param {Wire.Qualified[]} list */
const holders = (list) =>
  h(
    'ol',
    { class: 'plain stack tight' },
    list.map((holder) => h('li', { class: 'row spread' }, entrantName(holder), badge('entrant', holder.status))),
  );
