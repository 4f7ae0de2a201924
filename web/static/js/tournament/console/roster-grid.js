// A roster's file as a grid, in which the organiser says how it is read.
import { ApiError } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { isolate, list, num, t } from '../../lib/i18n.js';
import { button, explain, field } from '../../lib/ui.js';

/**
 * What the organiser has said of the file. The server guesses the rest.
 * @typedef {{encoding?: string, sheet?: number, header?: number, columns?: Record<string, number>, skip: number[], keep: number[]}} Choices
 */

const FIELDS = ['name', 'surname', 'team', 'rating', 'ref'];
/** The header is offered among this many of the first rows. */
const HEADER_ROWS = 60;
/** @type {Record<string, string>} */
const TONES = { new: 'good', updated: 'warn' };

/** @param {Choices} choices */
export function queryOf({ encoding, sheet, header, columns, skip, keep }) {
  const named = Object.entries(columns ?? {}).map((pair) => pair.join(':'));
  const values = Object.entries({ encoding, sheet, header, columns: named, skip, keep }).map(([key, value]) => [
    key,
    String(value ?? ''),
  ]);
  return new URLSearchParams(values.filter(([, value]) => value));
}

/** @param {(choices: Choices) => unknown} onChoose */
export function rosterGrid(onChoose) {
  const pickers = h('div', { class: 'columns' });
  const verdict = h('div', { class: 'stack tight', 'aria-live': 'polite' });
  const table = h('div', {
    class: 'scroll-x roster-grid',
    role: 'group',
    'aria-label': t('tour.roster.preview'),
    tabindex: 0,
  });

  /** @type {(grid: Wire.RosterGrid, drawn: Choices) => void} */
  function draw(grid, drawn) {
    // A second change may come before the first one's grid does.
    let choices = drawn;
    /** @type {Choose} */
    const choose = (change) => {
      choices = { ...choices, ...change(choices) };
      return onChoose(choices);
    };
    fill(pickers, encodingPicker(grid, drawn, choose), sheetPicker(grid, choose), headerPicker(grid, drawn, choose));
    fill(verdict, grid.problem ? question(grid, grid.problem, choose) : summary(grid), ignored(grid));
    const { scrollTop, scrollLeft } = table;
    fill(table, cells(grid, drawn, choose));
    table.scrollTo(scrollLeft, scrollTop);
    const refused = table.querySelector('.refused');
    if (refused instanceof HTMLElement) table.scrollTop = refused.offsetTop - table.clientHeight / 2;
  }
  return { verdict, node: h('div', { class: 'stack' }, pickers, table), draw };
}

/** @typedef {(change: (choices: Choices) => Partial<Choices>) => unknown} Choose */

/** @type {(key: string, label: string, options: Array<[string | number, string]>, value: unknown, onPick: (value: string) => unknown) => HTMLElement} */
function select(key, label, options, value, onPick) {
  /** @type {HTMLSelectElement} */
  const node = h(
    'select',
    { 'data-key': key, 'aria-label': label, onchange: () => onPick(node.value) },
    options.map(([option, text]) => h('option', { value: option, selected: option === value }, text)),
  );
  return node;
}

/** @type {(grid: Wire.RosterGrid, choices: Choices, choose: Choose) => HTMLElement | false} */
function encodingPicker({ encodings = [] }, { encoding = '' }, choose) {
  const label = t('tour.roster.encoding');
  /** @type {Array<[string, string]>} */
  const options = encodings.map(({ name, sample }) => [
    name,
    `${t(`tour.roster.encoding.${name}`)}: ${isolate(sample)}`,
  ]);
  /** @param {string} picked */
  const onPick = (picked) => choose(() => ({ encoding: picked }));
  const picker = select('encoding', label, [['', t('tour.roster.encoding.none')], ...options], encoding, onPick);
  return encodings.length > 0 && field(label, picker);
}

/** @type {(grid: Wire.RosterGrid, choose: Choose) => HTMLElement | false} */
function sheetPicker({ sheets = [], sheet }, choose) {
  const label = t('tour.roster.sheet');
  /** @param {string} picked */
  const onPick = (picked) =>
    choose(() => ({ sheet: Number(picked), header: undefined, columns: undefined, skip: [], keep: [] }));
  /** @type {Array<[number, string]>} */
  const options = sheets.map((name, index) => [index + 1, name]);
  return sheets.length > 1 && field(label, select('sheet', label, options, sheet, onPick));
}

/** @type {(grid: Wire.RosterGrid, choices: Choices, choose: Choose) => HTMLElement} */
function headerPicker({ rows, header, sheet }, { skip }, choose) {
  const label = t('tour.roster.header');
  /** @type {Array<[number, string]>} */
  const options = rows
    .slice(0, HEADER_ROWS)
    .filter(({ row }) => !skip.includes(row))
    .map(({ row, cells }) => [row, `${num(row)}: ${isolate(cells.filter(Boolean).join(' · ').slice(0, 40))}`]);
  /** @param {string} picked */
  const onPick = (picked) => choose(() => ({ sheet, header: Number(picked) }));
  return field(label, select('header', label, [[0, t('tour.roster.no_header')], ...options], header, onPick));
}

/** @param {Wire.RosterGrid} grid */
const summary = ({ added, updated, same }) =>
  h('p', { class: 'notice' }, t('tour.roster.checked', { count: added + updated + same, added, updated }));

/** @type {(grid: Wire.RosterGrid, problem: NonNullable<Wire.RosterGrid['problem']>, choose: Choose) => HTMLElement} */
function question({ sheet, header, columns }, problem, choose) {
  const { asks, row = 0, rows = [row], reason, values } = problem;
  /** @type {(key: string, change: (choices: Choices) => Partial<Choices>) => HTMLElement} */
  const answer = (key, change) =>
    button(t(`tour.roster.${key}`, { count: rows.length }), () => choose(change), 'small');
  const leaveOut = row > header && answer('leave_out', ({ skip }) => ({ skip: [...skip, ...rows] }));
  const answers = {
    encoding: [],
    sheet: [answer('use_sheet', () => ({ sheet }))],
    header: [answer('as_shown', () => ({ sheet, header }))],
    columns: [hasName(columns) && answer('as_shown', () => ({ sheet, header, columns }))],
    skip: [leaveOut, answer('keep', ({ keep }) => ({ keep: [...keep, ...rows] }))],
  };
  return h(
    'div',
    { class: ['notice stack tight', asks ? 'warn' : 'bad'] },
    h('p', null, asks ? t(`tour.roster.asks.${reason ?? asks}`, { row, ...values }) : explain(new ApiError(problem))),
    rows.length > 1 &&
      h('p', null, t('tour.roster.like_rows', { rows: list(rows.slice(1).map((other) => num(other))) })),
    h('div', { class: 'row' }, asks ? answers[asks] : leaveOut),
  );
}

/** @param {Record<string, number>} columns */
const hasName = (columns) => Boolean(columns.name || columns.surname);

/** A column's letters, as a spreadsheet has them. @type {(column: number) => string} */
const lettersOf = (column) =>
  column ? lettersOf(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : '';

/** @param {Wire.RosterGrid} grid */
function ignored({ ignored }) {
  const columns = list(ignored.map(({ column, heading }) => isolate(heading || lettersOf(column))));
  return ignored.length > 0 && h('p', { class: 'small' }, t('tour.roster.ignored', { columns }));
}

/** @type {(grid: Wire.RosterGrid, choices: Choices, choose: Choose) => HTMLElement} */
function cells(grid, choices, choose) {
  const width = Math.max(0, ...grid.rows.map((row) => row.cells.length));
  const columns = Array.from({ length: width }, (_, index) => index + 1);
  const refusedRows = grid.problem?.rows ?? [grid.problem?.row];
  const shown = choices.columns ?? grid.columns;
  /** @param {number} column */
  const fieldOf = (column) => FIELDS.find((name) => shown[name] === column) ?? '';
  /** @type {Array<[string, string]>} */
  const options = ['', ...FIELDS].map((name) => [name, t(`tour.roster.field.${name || 'none'}`)]);

  /** @param {number} column */
  function picker(column) {
    /** @param {string} name */
    const onPick = (name) =>
      choose(({ columns = grid.columns }) => {
        const others = Object.entries(columns).filter(([other, at]) => at !== column && other !== name);
        const named = Object.fromEntries(name ? [...others, [name, column]] : others);
        // With no column named, the server guesses again.
        return { sheet: grid.sheet, header: grid.header, columns: Object.keys(named).length ? named : undefined };
      });
    const label = t('tour.roster.column', { letter: lettersOf(column) });
    return h(
      'th',
      { scope: 'col' },
      lettersOf(column),
      select(`column-${column}`, label, options, fieldOf(column), onPick),
    );
  }

  /** @type {(line: Wire.RosterGrid['rows'][number], index: number) => HTMLElement[]} */
  function line({ row, cells, entrant }, index) {
    const listed = row > grid.header;
    const used = listed && !choices.skip.includes(row);
    /** @param {Event} event */
    const onchange = ({ target }) =>
      choose(({ skip }) => ({
        skip: /** @type {HTMLInputElement} */ (target).checked ? skip.filter((other) => other !== row) : [...skip, row],
      }));
    const label = t('tour.roster.use_row', { row });
    const box = h('input', {
      type: 'checkbox',
      checked: used,
      onchange,
      'aria-label': label,
      'data-key': `row-${row}`,
    });
    /** A rating is shown as it was understood. @param {number} column */
    const textOf = (column) =>
      column === grid.columns.rating && typeof entrant?.rating === 'number'
        ? num(entrant.rating, { maximumFractionDigits: 6 })
        : cells[column - 1];
    const isHeader = row === grid.header;
    const kind = [isHeader ? 'heading' : !used && 'left-out', listed && refusedRows.includes(row) && 'refused'];
    const mark = isHeader ? 'header' : entrant?.change;
    const drawn = h(
      'tr',
      { class: kind },
      h('th', { scope: 'row' }, h('label', { class: 'check' }, listed && box, num(row, { useGrouping: false }))),
      h('td', null, mark && h('span', { class: ['badge', TONES[mark]] }, t(`tour.roster.row.${mark}`))),
      columns.map((column) => h('td', { class: !fieldOf(column) && 'left-out' }, h('bdi', null, textOf(column)))),
    );
    const hidden = grid.filled - grid.rows.length;
    const gap = hidden > 0 && index === lastGap(grid);
    const note = h('td', { colspan: width + 2, class: 'muted' }, t('tour.roster.more', { count: hidden }));
    return gap ? [h('tr', null, note), drawn] : [drawn];
  }

  const titles = ['row', 'change'].map((key) => h('th', { scope: 'col' }, t(`tour.roster.title.${key}`)));
  return h(
    'table',
    { class: 'data' },
    h('thead', null, h('tr', null, titles, columns.map(picker))),
    h('tbody', null, grid.rows.flatMap(line)),
  );
}

/** The server sends a long file's last 20 rows after those that it leaves out. @param {Wire.RosterGrid} grid */
const lastGap = ({ rows }) => rows.length - 20;
