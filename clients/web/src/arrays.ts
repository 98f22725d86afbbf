/** A copy of a list with the item at `index` and the next one swapped. */
export function swapWithNext<T>(items: T[], index: number): T[] {
  return [...items.slice(0, index), ...items.slice(index, index + 2).reverse(), ...items.slice(index + 2)];
}
