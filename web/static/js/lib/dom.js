// Builds nodes. Strings only ever become text, so nothing that a player types can become markup.

/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | Array<Leaf | Leaf[]>} Child */
/**
 * Attributes by name. `onclick` and the like add listeners, `vars` sets CSS custom properties, and `class` may be a
 * list. False and null leave an attribute out, except that `aria-*` spells its booleans.
 * @typedef {Record<string, unknown>} Props
 */

/**
 * An HTML element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Props | null} [props]
 * @param {...Child} children
 */
export function h(tag, props, ...children) {
  return fill(assign(document.createElement(tag), props), ...children);
}

/**
 * An SVG element.
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Props | null} [props]
 * @param {...Child} children
 */
export function svg(tag, props, ...children) {
  return fill(assign(document.createElementNS('http://www.w3.org/2000/svg', tag), props), ...children);
}

/**
 * Replaces an element's children. Focus stays on the control with the same `data-key`, if there is one.
 * @template {Element} E
 * @param {E} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute('data-key');
  parent.replaceChildren(...leaves(children));
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  return parent;
}

/**
 * Like `fill`, but builds anew only when `inputs` differ from the last call's, so that a tap in progress, a
 * half-typed field or an animation survives an update that doesn't concern it.
 * @param {Element} parent
 * @param {unknown} inputs Anything that JSON can hold.
 * @param {() => Child} build
 */
export function redraw(parent, inputs, build) {
  const signature = JSON.stringify(inputs);
  if (drawn.get(parent) === signature) return;
  drawn.set(parent, signature);
  fill(parent, build());
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/** @param {Child[]} children */
function leaves(children) {
  return /** @type {Array<Node | string>} */ (children.flat(2).filter(Boolean));
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Props | null} [props]
 */
function assign(element, props) {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value == null || (value === false && !name.startsWith('aria-'))) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === 'vars') Object.entries(value).forEach(([key, to]) => element.style.setProperty(`--${key}`, to));
    else if (Array.isArray(value)) element.setAttribute(name, value.filter(Boolean).join(' '));
    else element.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : String(value));
  }
  return element;
}
