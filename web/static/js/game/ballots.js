import { piece, portrait } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { num, t } from '../lib/i18n.js';
import { nameList, nameTag } from '../table/names.js';

/** @type {(view: Wire.View, seat: number, label: string, onclick: () => void) => HTMLButtonElement} */
function target(view, seat, label, onclick) {
  const player = view.seats[seat];
  // What a player has done for the boat sways votes, and breaks their ties.
  const built = `${num(player.built)} ${t('seat.built')}`;
  return h(
    'button',
    { type: 'button', class: 'option target', value: seat, 'aria-label': `${label}: ${built}`, onclick },
    portrait(player.character),
    nameTag(player),
    ' ',
    h('small', { class: 'built', title: built }, piece('wood'), h('span', { dir: 'ltr' }, num(player.built))),
  );
}

/**
 * The seats that may be named, in the order that the table shows them.
 * @type {(view: Wire.View, legal: Wire.Legal) => number[]}
 */
function clockwise({ you }, { targets = [] }) {
  const mine = you?.seat ?? 0;
  return [...targets.filter((seat) => seat > mine), ...targets.filter((seat) => seat < mine)];
}

/** @type {(options: HTMLButtonElement[]) => HTMLElement} */
const ballot = (options) => h('div', { class: ['ballot', options.length > 5 && 'crowded'] }, options);

/** @type {(options: HTMLButtonElement[], values: Array<number | string>) => void} */
function press(options, values) {
  for (const option of options) option.setAttribute('aria-pressed', String(values.map(String).includes(option.value)));
}

/** @type {import('./dock.js').Controls} */
export function voteControls(view, legal, send) {
  const no = h(
    'button',
    { type: 'button', class: 'option peace', value: 'no', onclick: () => send({ expel: null }) },
    piece('peace'),
    h('strong', null, t('vote.no')),
    ' ',
    h('small', null, t('vote.all_stay')),
  );
  const targets = clockwise(view, legal).map((seat) =>
    target(view, seat, t('move.expel', { name: nameList(view.seats, [seat]) }), () => send({ expel: seat })),
  );
  const options = [no, ...targets];
  return {
    element: ballot(options),
    prompt: t('vote.prompt'),
    mark: (move) => press(options, move ? [move.expel ?? 'no'] : []),
  };
}

/** @type {import('./dock.js').Controls} */
export function boardControls(view, legal, send) {
  const count = legal.leave ?? 1;
  /** @type {number[]} */
  let picked = [];
  /** @type {number[]} */
  let standing = [];
  const hint = h('p', { class: 'hint', role: 'status' });

  /** A ballot can be replaced but not withdrawn, so an incomplete one says what counts meanwhile. */
  function draw() {
    press(options, picked);
    const missing = count - picked.length;
    const counts = standing.length ? t('board.stands', { names: nameList(view.seats, standing) }) : t('board.none');
    fill(
      hint,
      missing > 0 && picked.length + standing.length > 0 && `${t('board.more', { count: missing })} ${counts}`,
    );
    for (const option of options)
      option.classList.toggle('counts', missing > 0 && standing.includes(Number(option.value)));
  }

  /**
   * The ballot goes as soon as it has enough names. One more replaces the oldest.
   * @param {number} seat
   */
  function toggle(seat) {
    picked =
      picked.includes(seat) && count > 1 ? picked.filter((other) => other !== seat) : [...picked, seat].slice(-count);
    draw();
    if (picked.length === count) send({ leave: picked });
  }
  const options = clockwise(view, legal).map((seat) =>
    target(view, seat, t('move.leave', { names: nameList(view.seats, [seat]) }), () => toggle(seat)),
  );

  return {
    element: h('div', null, hint, ballot(options)),
    prompt: t('board.prompt', { count }),
    mark(move) {
      picked = standing = move?.leave ?? [];
      draw();
    },
  };
}
