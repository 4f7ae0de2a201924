// Most versions of a table differ only in who has moved, and then the server says just that.

/** @typedef {{version: number, seats: number[], move?: Wire.Move}} Moved */

/**
 * The view that a `moved` event stands for.
 * @param {Wire.View} view The last one of the same topic.
 * @param {Moved} moved
 * @returns {Wire.View}
 */
export function withMoves(view, { version, seats, move }) {
  const next = { ...view, version, seats: view.seats.map((seat, at) => ({ ...seat, moved: seats.includes(at) })) };
  if (view.you && move) next.you = { ...view.you, move };
  return next;
}
