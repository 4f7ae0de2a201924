import { get } from './api.js';

const PRESETS = ['contest', 'long', 'rulebook'];

/** The presets that the server offers, the one for competition first. One that keeps stored format 1 lacks it. */
export async function offeredPresets() {
  const offer = await get('/v1/presets', { attempts: 2 }).catch(() => ({ presets: ['long', 'rulebook'] }));
  return PRESETS.filter((preset) => offer.presets.includes(preset));
}
