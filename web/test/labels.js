/**
 * Runs in a page, and describes each text that is under 12 px or is cut off. A person's name may be cut, as it can
 * have 100 characters.
 */
export function faultyLabels() {
  const faults = new Set();
  const styleOf = (element) => getComputedStyle(element);
  const ancestorsOf = (element) => (element ? [element, ...ancestorsOf(element.parentElement)] : []);

  /** Looks along one axis, as far as a box that scrolls. Glyphs may overhang a little. */
  function isCut(text, element, overflow, [start, end], overhang) {
    for (const box of ancestorsOf(element)) {
      const way = styleOf(box)[overflow];
      if (way === 'auto' || way === 'scroll') return false;
      const edges = box.getBoundingClientRect();
      if (way !== 'visible' && (text[start] < edges[start] - overhang || text[end] > edges[end] + overhang))
        return true;
    }
    return start === 'left' && (text.left < -1 || text.right > innerWidth + 1);
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement: element, data } = texts.currentNode;
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const text = range.getBoundingClientRect();
    const { visibility, opacity, fontSize } = styleOf(element);
    const unseen = element.closest('.sr-only, option, details:not([open]) > :not(summary)');
    if (!data.trim() || !text.width || unseen || visibility === 'hidden' || opacity === '0') continue;
    const size = parseFloat(fontSize) * (element.getScreenCTM?.().a ?? 1);
    const place = ancestorsOf(element).map((box) => box.getAttribute('class') ?? box.localName);
    const name = `“${data.trim().slice(0, 30)}” in ${place.slice(0, 3).join(' < ')}`;
    if (size < 11.95) faults.add(`${name} is ${size.toFixed(1)} px`);
    if (element.closest('.who')) continue;
    if (
      isCut(text, element, 'overflowX', ['left', 'right'], 1) ||
      isCut(text, element, 'overflowY', ['top', 'bottom'], size / 3)
    )
      faults.add(`${name} is cut`);
  }
  const overflow = document.documentElement.scrollWidth - innerWidth;
  if (overflow > 0) faults.add(`the page is ${overflow} px too wide`);
  return [...faults];
}
