// What announces an event: its description, its calendar file, its season, its championship and its next date.
import { icon } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { hasEnded } from './live.js';
import { linkButton } from './parts.js';

/** A link ends before the punctuation of its sentence, and takes a bracket only with its pair. */
const LINK = /(https?:\/\/(?:[^\s<>"«»()]|\([^\s<>"()]*\))*(?:[^\s<>"«»().,;:!?'’”\]،؛؟]|\([^\s<>"()]*\)))/i;

/** Plain text, with its web addresses as links. @param {string} text */
const linked = (text) =>
  text
    .split(LINK)
    .map((part, index) =>
      index % 2
        ? h('a', { href: part, dir: 'ltr', target: '_blank', rel: 'nofollow ugc noopener noreferrer' }, part)
        : part,
    );

/** @param {import('./live.js').Live} live */
export const aboutEvent = (live) =>
  live.part(
    (now) =>
      now.taken_down || [
        now.description,
        now.season,
        now.season_name,
        now.qualifiers,
        now.feeds,
        now.repeat,
        now.repeated_as,
        now.starts_at,
        now.status,
      ],
    (now) => {
      if (now.taken_down) return null;
      const season = h('bdi', null, now.season_name);
      const links = [
        now.starts_at &&
          now.status === 'open' &&
          h(
            'a',
            { class: 'button small', href: `${live.path}/calendar.ics`, download: 'calendar.ics' },
            icon('clock'),
            t('tour.about.calendar'),
          ),
        now.season_name &&
          linkButton(`/s/${now.season}`, h('span', null, rich('tour.about.season', { season })), 'small'),
        now.qualifiers && linkButton(`/t/${now.id}/championship`, t('champ.open'), 'small'),
        ...(now.feeds ?? []).map(({ tournament, top }) =>
          linkButton(`/t/${tournament}/championship`, t('champ.feeds', { count: top }), 'small'),
        ),
        now.repeated_as && linkButton(`/t/${now.repeated_as}`, t('tour.about.next'), 'small'),
        now.repeat && !hasEnded(now) && h('span', { class: 'badge' }, t(`tour.every.${now.repeat.every}`)),
      ].filter(Boolean);
      return [
        now.description && h('p', { class: 'panel tour-description', dir: 'auto' }, linked(now.description)),
        links.length > 0 && h('div', { class: 'row' }, links),
      ];
    },
  );
