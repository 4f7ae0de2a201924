// Makes a long name smaller until all of it shows, for places that can't grow or scroll, such as an overlay.

const SMALLEST = 0.5;
const STEP = 0.05;

/**
 * Fits each block that matches, now and whenever one is drawn. Its `--lines` says how many lines of its full size it
 * may take. Its font size must be inherited.
 * @type {(root: HTMLElement, selector: string, signal: AbortSignal) => void}
 */
export function keepFitted(root, selector, signal) {
  /** @type {WeakMap<Element, string | null>} */
  const fitted = new WeakMap();
  const observer = new MutationObserver(() => {
    for (const block of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))) {
      if (fitted.get(block) === block.textContent || !block.clientWidth) continue;
      fitted.set(block, block.textContent);
      fit(block);
    }
  });
  observer.observe(root, { childList: true, subtree: true });
  signal.addEventListener('abort', () => observer.disconnect());
}

/** @param {HTMLElement} block */
function fit(block) {
  Object.assign(block.style, { fontSize: '', overflowWrap: 'normal' });
  const style = getComputedStyle(block);
  const tallest = Number(style.getPropertyValue('--lines')) * parseFloat(style.lineHeight) + 1;
  const overflows = () => block.scrollWidth > block.clientWidth || block.clientHeight > tallest;
  for (let scale = 1 - STEP; overflows() && scale > SMALLEST - STEP / 2; scale -= STEP)
    block.style.fontSize = `${scale}em`;
  // Only a word that is too long even at the smallest size gets broken.
  block.style.overflowWrap = 'anywhere';
}
