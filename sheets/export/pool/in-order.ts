/**
 * Maps up to `atOnce` items at a time, and yields in order. No more start until the reader asks,
 * so a slow reader holds a few results and no worker.
 */
export async function* mapInOrder<In, Out>(
  items: AsyncIterable<In>,
  atOnce: number,
  map: (item: In) => Promise<Out>,
): AsyncGenerator<Out> {
  const underWay: Promise<Out>[] = [];
  for await (const item of items) {
    const ready = underWay.length >= atOnce ? [await (underWay.shift() as Promise<Out>)] : [];
    const result = map(item);
    // It may fail before its turn to be awaited, or after the reader has left.
    result.catch(() => undefined);
    underWay.push(result);
    yield* ready;
  }
  for (const result of underWay) yield await result;
}
