/** The presets, the default first. */
export const PRESETS = ['contest', 'long', 'rulebook'];
