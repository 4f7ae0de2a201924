// Uploading a roster, and exporting its personal links.
import { ApiError, fetchAsPlayer } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { button, explain, field, form, isAbort, openDialog, toast } from '../../lib/ui.js';
import { queryOf, rosterGrid } from './roster-grid.js';

/** @typedef {import('../live.js').Live} Live */
/** @typedef {import('./roster-grid.js').Choices} Choices */

const MAX_MEGABYTES = 64;

/** @param {Live} live */
export const rosterTools = (live) => [
  button(t('tour.roster.upload'), () => openUpload(live), 'small'),
  button(t('tour.roster.links'), () => saveLinks(live), 'small'),
];

/**
 * Sends or fetches a file with no time limit: 200,000 rows take long on a slow line.
 * @type {(live: Live, route: string, init?: {method: string, body: Blob, headers: Record<string, string>}) => Promise<Response>}
 */
const transfer = (live, route, init) =>
  fetchAsPlayer(`${live.path}/${route}`, { ...init, signal: live.signal }).catch((error) =>
    Promise.reject(error instanceof TypeError ? new ApiError({ code: 'offline' }) : error),
  );

/** @type {(live: Live, route: string, file: Blob, choices: Choices) => Promise<any>} */
async function upload(live, route, file, choices) {
  const init = { method: 'POST', body: file, headers: { 'Content-Type': 'application/octet-stream' } };
  return (await transfer(live, `${route}?${queryOf(choices)}`, init)).json();
}

/** @param {Live} live */
function openUpload(live) {
  const result = h('div', { class: 'stack' });
  const picker = h('input', { type: 'file', onchange: open });
  const dialog = openDialog(
    t('tour.roster.upload'),
    field(t('tour.roster.file'), picker, t('tour.roster.hint')),
    result,
  );
  dialog.classList.add('wide', 'roster-dialog');

  async function open() {
    const file = picker.files?.[0];
    if (!file) return;
    const body = h('div', { class: 'stack' }, h('p', null, t('common.loading')));
    fill(result, h('h3', null, h('bdi', null, file.name)), body);
    if (file.size > MAX_MEGABYTES * 2 ** 20) {
      fill(body, h('p', { class: 'notice bad' }, t('tour.roster.too_large', { count: MAX_MEGABYTES })));
      return;
    }
    // A copy, so that what is imported is what was shown.
    const copy = new Blob([await file.arrayBuffer()]);
    picker.value = ''; // or choosing the same file again, once mended, would be no change
    await mapper(live, copy, body, () => dialog.close())({ skip: [], keep: [] });
  }
}

/**
 * Gives a function that shows the file as some choices have it read, and offers to import it so.
 * @type {(live: Live, file: Blob, body: HTMLElement, onStored: () => void) => (choices: Choices) => Promise<void>}
 */
function mapper(live, file, body, onStored) {
  const failure = h('div', { role: 'alert' });
  const importButton = h('button', { class: 'button primary' }, t('tour.roster.import'));
  const grid = rosterGrid(show);
  /** @type {Choices} */
  let latest = { skip: [], keep: [] };
  const editor = form(store, grid.verdict, importButton, grid.node);

  /** @param {Choices} choices */
  async function show(choices) {
    latest = choices;
    importButton.disabled = true;
    try {
      /** @type {Wire.RosterGrid} */
      const shown = await upload(live, 'roster/grid', file, choices);
      if (choices !== latest) return;
      grid.draw(shown, choices);
      importButton.disabled = Boolean(shown.problem);
      fill(failure);
      if (!body.contains(editor)) fill(body, failure, editor);
    } catch (error) {
      if (choices !== latest) return;
      fill(failure, refusal(error));
      if (!body.contains(editor)) fill(body, failure);
    }
  }

  async function store() {
    const { added, updated } = await upload(live, 'roster', file, latest);
    onStored();
    toast(t('tour.roster.imported', { added, updated }), 'good');
    await live.catchUp();
  }
  return show;
}

/** @param {unknown} error */
function refusal(error) {
  if (isAbort(error)) return null;
  const detail = error instanceof ApiError && error.code === 'too_large' && h('bdi', null, ' ', error.detail);
  return h('p', { class: 'notice bad' }, explain(error), detail);
}

/** @param {Live} live */
async function saveLinks(live) {
  const reply = await transfer(live, `links.csv?bom=true&base=${encodeURIComponent(location.origin)}`);
  saveFile('links.csv', await reply.blob());
}

/** @type {(name: string, content: Blob) => void} */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
