import { icon, piece, portrait } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { confirmDialog } from '../lib/ui.js';
import { CARD_OF } from '../table/cards.js';
import { moveText } from '../table/names.js';
import { cardText, ruleText } from '../table/ruleset.js';

/** @type {import('./dock.js').Controls} */
export function chooseControls(view, legal, send) {
  const fatal = legal.fatal ?? [];
  const doomed = (legal.actions ?? []).every((action) => fatal.includes(action));
  const hint = h('p', { class: 'hint' });
  const twice = (legal.max_actions ?? 1) > 1 ? h('input', { type: 'checkbox', onchange: onTwice }) : null;
  const swap = legal.swap ? h('input', { type: 'checkbox', onchange: onSwap }) : null;
  /** The first of the athlete's two actions, until the second is picked. @type {Wire.Action | undefined} */
  let first;
  /** @type {Wire.Move | undefined} */
  let chosen;

  async function onSwap() {
    if (chosen?.actions && !(await submit(chosen.actions))) mark(chosen);
  }

  /** Unticking takes the second action back. If the player won't risk the first alone, both stand. */
  async function onTwice() {
    startPair();
    if (twice?.checked || chosen?.actions?.length !== 2) return;
    if (!(await submit(chosen.actions.slice(0, 1)))) mark(chosen);
  }

  /** @param {Wire.Action} [action] */
  function startPair(action) {
    first = action;
    const second = action && t('choose.second', { action: t(`action.${action}`) });
    const opening = chosen?.actions?.length !== 2 && t('choose.first');
    const danger = doomed ? t('choose.doomed') : Boolean(legal.risky?.length) && t('choose.risky_text');
    const pairing = second || opening;
    const counts = chosen ? t('choose.stands', { move: moveText(chosen, view.seats) }) : action && t('choose.none');
    fill(hint, twice?.checked ? pairing && [pairing, ' ', counts] : danger);
  }

  /** @param {Wire.Action} action */
  function pick(action) {
    if (twice?.checked && !first) return startPair(action);
    submit(first ? [first, action] : [action]);
    startPair();
  }

  /** @param {Wire.Action[]} actions */
  async function submit(actions) {
    // The server judges single actions. Two gathers may save someone whom neither saves alone.
    const gathers = actions.filter((action) => action === 'water' || action === 'food').length;
    const deadly = actions.every((action) => fatal.includes(action)) && !(doomed && !twice);
    const warning = gathers < 2 ? 'fatal' : 'pair';
    if (
      deadly &&
      !(await confirmDialog(t(`choose.${warning}_title`), t(`choose.${warning}_text`), t('choose.fatal_yes')))
    )
      return false;
    send(swap?.checked ? { actions, swap: true } : { actions });
    return true;
  }

  const options = (legal.actions ?? []).map((action) => actionCard(action, view, legal, () => pick(action)));
  const hidden = view.you?.hidden;
  const element = h(
    'div',
    null,
    twice && h('label', { class: 'power' }, twice, portrait('athlete'), t('choose.twice')),
    swap &&
      hidden &&
      h(
        'label',
        { class: 'power' },
        swap,
        portrait(hidden),
        h(
          'span',
          null,
          h('strong', null, t('choose.swap', { character: t(`character.${hidden}`) })),
          ' ',
          cardText(view.rules_version, hidden),
        ),
      ),
    hint,
    h('div', { class: 'actions' }, options),
  );

  /** @param {Wire.Move} [move] */
  function mark(move) {
    chosen = move;
    if (swap && move) swap.checked = Boolean(move.swap);
    if (twice && move) twice.checked = move.actions?.length === 2;
    startPair();
    options.forEach((option) =>
      option.setAttribute('aria-pressed', String(Boolean(move?.actions?.some((id) => id === option.value)))),
    );
  }
  startPair();
  return { element, prompt: t('choose.prompt'), mark };
}

/** @type {(action: Wire.Action, view: Wire.View, legal: Wire.Legal, onclick: () => void) => HTMLButtonElement} */
function actionCard(action, view, legal, onclick) {
  const count = view.island.filter((kind) => kind === CARD_OF[action]).length;
  const danger = (legal.fatal?.includes(action) && 'fatal') || (legal.risky?.includes(action) && 'risky');
  const cards = count ? t('choose.cards', { count }) : t('choose.no_cards');
  /** @type {Record<Wire.Action, string>} */
  const effect = {
    water: cards,
    food: cards,
    build: t('choose.build'),
    sabotage: ruleText(view.rules_version, 'choose.sabotage'),
  };
  const bare = !count && (action === 'water' || action === 'food');
  return h(
    'button',
    { type: 'button', class: ['option', action, bare && 'no-cards'], value: action, onclick },
    piece(action),
    h('strong', null, t(`action.${action}`)),
    ' ',
    h('small', null, effect[action]),
    danger &&
      h('span', { class: ['badge', danger === 'fatal' ? 'bad' : 'warn'] }, icon('warning'), ' ', t(`choose.${danger}`)),
  );
}
