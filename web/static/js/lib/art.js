import { h, svg } from './dom.js';

const assets = document.querySelector('meta[name=assets]')?.getAttribute('content');

/** @param {string} file A path under static/. */
export const assetUrl = (file) => `${assets}/${file}`;

/**
 * A drawing from the sprite sheets in art/, which the server joins. It is decoration: say in text what it shows.
 * @param {string} id
 * @param {import('./dom.js').Props} [props]
 */
function sprite(id, props) {
  const use = svg('use', { href: `${assetUrl('art/sprites.svg')}#${id}` });
  return svg('svg', { class: 'art', 'aria-hidden': true, ...props }, use);
}

const LINE = {
  fill: 'none',
  stroke: 'currentColor',
  'stroke-width': 2,
  'stroke-linecap': 'round',
  'stroke-linejoin': 'round',
};
const POINTS_FORWARD = ['send', 'skip'];

/** @param {string} id A line icon of art/icons.svg. */
export const icon = (id) => sprite(id, { ...LINE, class: ['art', POINTS_FORWARD.includes(id) && 'mirrored'] });

/** @param {string} id A card, an action or a supply of art/pieces.svg. */
export const piece = (id) => sprite(id);

/** @param {string} [character] With none, a face that is not yet known. */
export const portrait = (character) => sprite(character ?? 'unknown', { class: 'art portrait' });

export const logo = () => h('img', { src: assetUrl('art/logo.svg'), alt: '', width: 28, height: 28 });

export const islandArt = () => sprite('island', { class: 'island', viewBox: '0 0 200 130' });
