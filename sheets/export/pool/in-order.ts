import { WORKERS } from './pool.ts';

/**
 * Maps items with enough calls under way to keep the workers busy, and yields in order. No more
 * start until the reader asks, so a slow reader holds a few results and no worker.
 */
export async function* mapInOrder<In, Out>(
  items: AsyncIterable<In>,
  map: (item: In) => Promise<Out>,
): AsyncGenerator<Out> {
  const underWay: Promise<Out>[] = [];
  for await (const item of items) {
    const result = map(item);
    // It may fail before its turn to be awaited, or after the reader has left.
    result.catch(() => undefined);
    underWay.push(result);
    const oldest = underWay.length > WORKERS ? underWay.shift() : undefined;
    if (oldest) yield await oldest;
  }
  for (const result of underWay) yield await result;
}
