import { recall, remember } from '../lib/storage.js';

const systemDark = matchMedia('(prefers-color-scheme: dark)');

/** The link's `?theme=`, else the player's choice, else the system's. */
export function startTheme() {
  const apply = () => {
    const wanted = new URLSearchParams(location.search).get('theme') ?? recall('theme');
    document.documentElement.dataset.theme = wanted ?? (systemDark.matches ? 'dark' : 'light');
  };
  systemDark.addEventListener('change', apply);
  apply();
}

export const isDark = () => document.documentElement.dataset.theme === 'dark';

export function toggleTheme() {
  const theme = isDark() ? 'light' : 'dark';
  document.documentElement.dataset.theme = theme;
  remember('theme', theme);
}
