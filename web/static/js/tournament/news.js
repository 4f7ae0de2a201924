import { h } from '../lib/dom.js';
import { dateTime, t } from '../lib/i18n.js';
import { written } from './parts.js';

/**
 * The organisers' announcements, with all but the latest folded away.
 * @param {import('./live.js').Live} live
 */
export function announcements(live) {
  const news = live.part(
    (now) => now.announcements,
    (now) => {
      const [latest, ...older] = (now.announcements ?? []).filter(({ text }) => text).map(dated);
      return (
        latest &&
        h(
          'section',
          { class: 'notice stack tight tour-news' },
          h('h2', null, t('tour.news.title')),
          latest,
          older.length > 0 &&
            h(
              'details',
              null,
              h('summary', null, t('tour.news.older', { count: older.length })),
              h('div', { class: 'stack tight' }, older),
            ),
        )
      );
    },
  );
  news.setAttribute('aria-live', 'polite');
  return news;
}

/**
 * What the organisers wrote to the reader alone.
 * @param {import('./live.js').Live} live
 */
export function messages(live) {
  const list = live.part(
    (now) => now.you?.messages,
    ({ you }) =>
      you?.messages &&
      h(
        'section',
        { class: 'notice good stack tight tour-news' },
        h('h2', null, t('tour.message.title')),
        you.messages.map(dated),
      ),
  );
  list.setAttribute('aria-live', 'polite');
  return list;
}

/** @param {{text: string, at: string}} note */
const dated = ({ text, at }) =>
  h('div', null, written(text), h('time', { class: 'small', datetime: at }, dateTime(at)));
