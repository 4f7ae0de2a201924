import { logo } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { language, languages, t, useLanguage } from '../lib/i18n.js';
import { storePushTexts } from '../lib/push.js';
import { showPage } from '../lib/router.js';
import { button, iconButton, openDialog } from '../lib/ui.js';
import { isDark, toggleTheme } from './theme.js';

export function drawBar() {
  fill(
    /** @type {HTMLElement} */ (document.getElementById('bar')),
    h('a', { class: 'brand', href: '/' }, logo(), t('app.name')),
    iconButton('book', t('rules.title'), async () => (await import('./rules.js')).openRules()),
    iconButton('globe', t('bar.language'), chooseLanguage),
    themeButton(),
    iconButton('person', t('account.title'), async () => (await import('./account.js')).openAccount()),
  );
}

function themeButton() {
  const toggle = () => {
    toggleTheme();
    drawBar();
  };
  return iconButton(isDark() ? 'sun' : 'moon', isDark() ? t('bar.light') : t('bar.dark'), toggle, 'theme');
}

function chooseLanguage() {
  const choices = languages.map((code) => {
    const name = new Intl.DisplayNames(code, { type: 'language' }).of(code);
    return button(name, () => switchTo(code), code === language() ? 'primary' : '', { lang: code });
  });
  openDialog(t('bar.language'), choices);
}

/** @param {string} code */
async function switchTo(code) {
  await useLanguage(code, { save: true });
  const url = new URL(location.href);
  url.searchParams.delete('lang');
  history.replaceState(history.state, '', url);
  const shown = showPage();
  drawBar();
  await Promise.all([shown, storePushTexts()]);
}
