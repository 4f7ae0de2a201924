// Uploading a roster, and exporting its personal links.
import { ApiError, fetchAsPlayer } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { num, t } from '../../lib/i18n.js';
import { dataTable } from '../../lib/paged.js';
import { button, explain, field, form, isAbort, openDialog, toast } from '../../lib/ui.js';

/** @typedef {import('../live.js').Live} Live */

const PREVIEW_ROWS = 50;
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

/** @type {(live: Live, file: Blob, dryRun: boolean) => Promise<Wire.RosterReply>} */
async function upload(live, file, dryRun) {
  const init = { method: 'POST', body: file, headers: { 'Content-Type': 'text/csv' } };
  return (await transfer(live, `roster?dry_run=${dryRun}`, init)).json();
}

/** @param {Live} live */
function openUpload(live) {
  const result = h('div', { class: 'stack', 'aria-live': 'polite' });
  const picker = h('input', { type: 'file', onchange: check });
  const dialog = openDialog(
    t('tour.roster.upload'),
    field(t('tour.roster.file'), picker, t('tour.roster.hint')),
    result,
  );
  dialog.classList.add('wide');
  let checks = 0;

  async function check() {
    const file = picker.files?.[0];
    if (!file) return;
    const ticket = ++checks;
    fill(result, h('p', null, t('common.loading')));
    const outcome = await dryRun(file).catch(refusal);
    if (ticket !== checks) return;
    fill(result, h('h3', null, h('bdi', null, file.name)), outcome);
    picker.value = ''; // or choosing the same file again, once mended, would be no change
  }

  /** @param {File} file */
  async function dryRun(file) {
    if (file.size > MAX_MEGABYTES * 2 ** 20)
      return h('p', { class: 'notice bad' }, t('tour.roster.too_large', { count: MAX_MEGABYTES }));
    // A copy, so that what is imported is what was previewed.
    const copy = new Blob([await file.arrayBuffer()]);
    const reply = await upload(live, copy, true);
    return form(() => store(copy), preview(reply), h('button', { class: 'button primary' }, t('tour.roster.import')));
  }

  /** @param {Blob} file */
  async function store(file) {
    const { added, updated } = await upload(live, file, false);
    dialog.close();
    toast(t('tour.roster.imported', { added, updated }), 'good');
    await live.catchUp();
  }
}

/** @param {unknown} error */
function refusal(error) {
  if (isAbort(error)) return null;
  const detail = error instanceof ApiError && error.code === 'too_large' && h('bdi', null, ' ', error.detail);
  return h('p', { class: 'notice bad' }, explain(error), detail);
}

/** @param {Wire.RosterReply} reply */
function preview({ entrants, added, updated }) {
  const rows = dataTable(
    t('tour.roster.preview'),
    [
      { title: t('tour.column.name'), kind: 'named', cell: (row) => h('bdi', null, row.name) },
      { title: t('tour.column.team'), kind: 'named', cell: (row) => h('bdi', null, row.team) },
      {
        title: t('tour.column.rating'),
        kind: 'figure',
        cell: (row) => row.rating !== null && num(row.rating, { maximumFractionDigits: 6 }),
      },
    ],
    entrants.slice(0, PREVIEW_ROWS),
  );
  rows.classList.add('tour-preview');
  return [
    h('p', { class: 'notice' }, t('tour.roster.checked', { count: entrants.length, added, updated })),
    rows,
    entrants.length > PREVIEW_ROWS &&
      h('p', { class: 'muted small' }, t('tour.roster.more', { count: entrants.length - PREVIEW_ROWS })),
  ];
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
