import { icon } from './art.js';
import { h } from './dom.js';
import { t } from './i18n.js';
import { button, toast } from './ui.js';

/**
 * A link to pass on: as text, by the clipboard, and by the device's share sheet where there is one.
 * @param {string} path
 */
export function shareBox(path) {
  const url = location.origin + path;
  const text = h('input', { class: 'grow', readonly: true, dir: 'ltr', value: url, 'aria-label': t('share.link') });
  text.addEventListener('focus', () => text.select());
  const share = () => navigator.share({ url }).catch(() => {});
  return h(
    'div',
    { class: 'row' },
    text,
    button([icon('link'), t('share.copy')], () => copy(text)),
    'share' in navigator && button(t('share.share'), share),
  );
}

/** @param {string} path */
export function qrCode(path) {
  const src = `/v1/qr?text=${encodeURIComponent(location.origin + path)}`;
  return h('img', { class: 'qr', src, alt: t('share.qr'), width: 132, height: 132 });
}

/** @param {HTMLInputElement} input */
export async function copy(input, text = input.value) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain HTTP has no clipboard API.
    input.select();
    if (!document.execCommand('copy')) return toast(t('share.copy_by_hand'));
  }
  toast(t('share.copied'), 'good');
}
