import { islandArt } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { createBoat } from './boat.js';

/** The island, the sea and the boat. It is a picture only: what it shows is also said in text. */
export function createVista() {
  const boat = createBoat();
  const layers = ['sun', 'cloud', 'cloud far', 'sea'].map((name) => h('i', { class: name }));
  const element = h(
    'div',
    { class: 'vista', 'aria-hidden': true },
    layers,
    islandArt(),
    boat.element,
    h('i', { class: 'surf' }),
    h('i', { class: 'rain' }),
  );
  return { element, showBoat: boat.show };
}
