import { providerName } from '../account/provider.js';
import { create } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { requirePlayer } from '../lib/identity.js';
import { navigate, setTitle } from '../lib/router.js';
import { form } from '../lib/ui.js';
import { conditionsEditor } from '../tournament/conditions.js';
import { showRecoveryCode } from '../tournament/console/staff.js';
import {
  asSeconds,
  checkInput,
  choiceInput,
  descriptionInput,
  inputGroup,
  numberInput,
  readAll,
  textInput,
} from '../tournament/inputs.js';
import { levelWarning } from '../tournament/level-warning.js';
import { panel } from '../tournament/parts.js';
import { myEvents, qualifiersInput } from '../tournament/qualifiers.js';
import { scheduleInput } from '../tournament/schedule.js';
import { mySeasons, seasonInput } from '../tournament/seasons.js';
import { rulesEditor, stageEditor } from '../tournament/stage-editor.js';

/**
 * What was typed when the page was last left, as it is by a change of language.
 * @type {{stages: Wire.Stage[], qualifiers: Wire.Qualifier[], values: Array<[string, boolean]>, stayed: boolean} | undefined}
 */
let draft;

/** @type {(control: HTMLInputElement) => [string, boolean]} */
const stateOf = ({ value, checked }) => [value, checked];

/** @param {HTMLElement} editor */
const controlsOf = (editor) =>
  /** @type {HTMLInputElement[]} */ ([...editor.querySelectorAll('input, select, textarea')]);

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { query, signal }) {
  const [seasons, events, provider] = await Promise.all([
    mySeasons().catch(() => []),
    myEvents().catch(() => []),
    providerName(),
  ]);
  if (signal.aborted) return;
  const name = textInput(t('tour.edit.name'), { required: true, maxlength: 120 });
  const stages = stageEditor(draft?.stages);
  const conditions = conditionsEditor(provider);
  const rules = rulesEditor({ inherited: false });
  const entry = choiceInput(
    t('tour.edit.entry'),
    ['open', 'approval', 'roster'].map((kind) => [kind, t(`tour.entry.${kind}`)]),
  );
  const qualifiers = qualifiersInput(events, draft?.qualifiers, () => {
    // A final is for those who have qualified, unless its organiser then says otherwise.
    const select = /** @type {HTMLSelectElement} */ (entry.node.querySelector('select'));
    select.value = 'roster';
  });
  const schedule = scheduleInput();
  const description = descriptionInput();
  const linkedSeason = query.get('season');
  const season = seasonInput(seasons, linkedSeason ?? '');
  const switches = Object.fromEntries(
    ['check_in', 'late_join', 'public', 'no_chat', 'chat_on_air'].map((key) => [
      key,
      checkInput(t(`tour.edit.${key}`)),
    ]),
  );
  const limits = inputGroup({
    max_entrants: numberInput(t('tour.edit.max_entrants'), [3, 250_000], undefined, t('tour.edit.usual')),
    break_seconds: asSeconds(numberInput(t('tour.edit.break'), [0, 1440], undefined, t('tour.edit.none'))),
    caster_delay: asSeconds(numberInput(t('tour.edit.caster'), [0, 1440], undefined, t('tour.edit.no_caster'))),
  });

  const level = levelWarning(() => ({ stages: stages.read(), ...limits.read(), ...rules.read() }));

  const createButton = h('button', { class: 'button primary large' }, t('tour.edit.create'));
  let created = false;

  async function submit() {
    if (!stages.reportValidity() || !(await requirePlayer())) return;
    const plan = {
      ...readAll({ name, stages, qualifiers, entry, description, season, ...switches }),
      ...schedule.read(),
      ...limits.read(),
      ...rules.read(),
      ...conditions.read(),
    };
    createButton.disabled = true;
    const { id, recovery_code } = await create('/v1/tournaments', plan).catch((error) => {
      createButton.disabled = false;
      throw error;
    });
    created = true;
    await navigate(`/t/${id}/console`);
    showRecoveryCode(id, recovery_code);
  }

  setTitle(t('tour.edit.title'));
  const editor = form(
    submit,
    panel(
      t('tour.edit.basics'),
      name.node,
      description.node,
      h('div', { class: 'columns' }, h('div', { class: 'stack' }, entry.node, season.node), schedule.node),
      h(
        'div',
        null,
        Object.values(switches).map((input) => input.node),
      ),
      limits.node,
    ),
    panel(t('tour.conditions.title'), conditions.node),
    panel(t('champ.qualifiers'), qualifiers.node),
    panel(t('tour.edit.stages'), stages.node, level.node),
    panel(t('tour.tab.tables'), rules.node),
    h('p', { class: 'muted small' }, t('tour.edit.fixed')),
    createButton,
  );
  for (const [index, control] of draft ? controlsOf(editor).entries() : []) {
    // A season's "Add an event" comes before the season of an earlier visit.
    if (linkedSeason && !draft?.stayed && season.node.contains(control)) continue;
    [control.value, control.checked] = draft?.values[index] ?? ['', false];
    control.dispatchEvent(new Event('input'));
  }
  signal.addEventListener('abort', () => {
    const kept = { stages: stages.read().map(({ format }) => ({ format })), values: controlsOf(editor).map(stateOf) };
    draft = created
      ? undefined
      : { ...kept, qualifiers: qualifiers.read(), stayed: location.pathname === '/tournaments/new' };
  });
  // A click may add, move or remove a stage.
  for (const type of ['input', 'click']) editor.addEventListener(type, level.update);
  level.update();
  fill(root, h('div', { class: 'page tour-editor' }, h('h1', null, t('tour.edit.title')), editor));
}
