// The desk's list of tables, and their pins.
import { h } from '../lib/dom.js';
import { asciiDigits, num, t } from '../lib/i18n.js';
import { button, field, form } from '../lib/ui.js';
import { entrantName } from '../tournament/parts.js';

/** @typedef {(place?: {round: number, table: number}) => Promise<unknown>} Pin With no place, it takes the pin out. */

/** @type {(desk: Wire.Desk, channel: Wire.Channel, pin: Pin) => import('../lib/dom.js').Child} */
export function tableList(desk, { following, series }, pin) {
  const rows = desk.tables.map(({ round, table, open, seats }) => {
    const onAir = following?.round === round && following.table === table;
    const props = { 'aria-label': t('desk.pin_table', { table }), 'data-key': `pin-${table}` };
    const names = seats.map((seat) =>
      h('li', null, entrantName(seat), ' ', h('b', null, num(series ? seat.final : seat.points))),
    );
    return h(
      'li',
      { class: onAir && 'on-air' },
      h(
        'div',
        { class: 'row' },
        h('h3', null, t('desk.table', { table })),
        onAir && h('span', { class: 'watch-badge' }, t('desk.on_air')),
        !open && !onAir && h('span', { class: 'badge' }, t('tour.table.counted')),
        onAir && following.pinned
          ? h('span', { class: 'badge warn' }, t('watch.pinned'))
          : desk.may_pin && button(t('desk.pin'), () => pin({ round, table }), 'small', props),
      ),
      h('ul', { class: 'desk-seats plain' }, names),
    );
  });
  const hint = h('p', { class: 'muted small' }, desk.may_pin ? t('desk.following') : t('desk.watch_only'));
  return [
    desk.may_pin && following?.pinned ? button(t('desk.unpin'), () => pin(), 'primary', { 'data-key': 'unpin' }) : hint,
    rows.length
      ? h('ul', { class: 'desk-tables plain', tabindex: 0, 'aria-label': t('desk.tables'), 'data-key': 'tables' }, rows)
      : h('p', { class: 'muted' }, t('tour.tables.empty')),
  ];
}

/**
 * For a round with more tables than the list holds.
 * @type {(desk: Wire.Desk, pin: Pin) => HTMLElement}
 */
export function pinByNumber({ round, total }, pin) {
  const number = h('input', { inputmode: 'numeric', required: true, pattern: '[0-9۰-۹٠-٩]+' });
  return form(
    () => pin({ round, table: Number(asciiDigits(number.value)) }),
    field(t('desk.any_table', { total }), number),
    h('button', { class: 'button' }, t('desk.pin')),
  );
}
