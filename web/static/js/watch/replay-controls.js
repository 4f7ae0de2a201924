// Stepping through a replay: by button, slider, keyboard, or by itself.
import { icon } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/** How long a moment stays up while the replay plays by itself. */
const DWELL_MS = 2500;

/**
 * @param {number} total How many moments there are.
 * @param {number[]} marked The moments that are turning points, in order.
 * @param {(index: number, playing: boolean) => void} onGo Must call `show`.
 * @param {AbortSignal} signal
 */
export function createControls(total, marked, onGo, signal) {
  let [index, playing, timer] = [0, false, 0];
  /** @param {number} to */
  const go = (to) => to >= 0 && to < total && to !== index && onGo(to, playing);

  /** @type {(name: string, label: string, by: number) => HTMLElement} */
  const stepper = (name, label, by) =>
    h(
      'button',
      { type: 'button', class: `button ${name}`, 'aria-label': label, title: label, onclick: () => go(index + by) },
      icon('skip'),
    );
  const [previous, next] = [stepper('back', t('replay.previous'), -1), stepper('forth', t('replay.next'), 1)];
  const play = h('button', { type: 'button', class: 'button primary', onclick: toggle });
  const slider = h('input', { type: 'range', min: 0, max: total - 1, 'aria-label': t('replay.moment') });
  slider.addEventListener('input', () => go(slider.valueAsNumber));
  const marks = marked.map((at) => h('i', { vars: { at: at / (total - 1) } }));
  const track = h('div', { class: 'replay-track grow' }, slider, marks);
  const position = h('span', { class: 'replay-position' });

  /** @param {boolean} on */
  function setPlaying(on) {
    playing = on;
    clearTimeout(timer);
    fill(play, icon(on ? 'pause' : 'play'), on ? t('replay.pause') : t('replay.play'));
  }

  function toggle() {
    setPlaying(!playing);
    if (playing) go((index + 1) % total);
  }

  /** The table has played its moment out. */
  function rest() {
    clearTimeout(timer);
    if (playing) timer = setTimeout(() => go(index + 1), DWELL_MS);
  }

  /** @type {(at: number, name: string) => void} */
  function show(at, name) {
    index = at;
    clearTimeout(timer);
    slider.valueAsNumber = at;
    slider.setAttribute('aria-valuetext', name);
    previous.setAttribute('aria-disabled', String(at === 0));
    next.setAttribute('aria-disabled', String(at === total - 1));
    fill(position, t('replay.position', { number: at + 1, total }));
    if (at === total - 1) setPlaying(false);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const taken = event.target instanceof Element && event.target.closest('input:not([type=range]), dialog');
    if (taken || event.ctrlKey || event.metaKey || event.altKey) return;
    const onward = event.shiftKey ? (marked.find((at) => at > index) ?? total - 1) : index + 1;
    const back = event.shiftKey ? (marked.findLast((at) => at < index) ?? 0) : index - 1;
    const [left, right] = document.documentElement.dir === 'rtl' ? [onward, back] : [back, onward];
    // Up and down are left to the list of seats.
    const to = { ArrowRight: right, ArrowLeft: left, Home: 0, End: total - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    go(to);
  }

  document.addEventListener('keydown', onKey, { signal });
  signal.addEventListener('abort', () => clearTimeout(timer));
  setPlaying(false);
  const element = h('div', { class: 'replay-controls row' }, previous, play, next, track, position);
  return { element, show, rest, stop: () => setPlaying(false) };
}
