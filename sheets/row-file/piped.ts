/**
 * `transform(source)`, with the source closed however the reading ends. A generator alone would
 * leave the file or query open when its reader stops before the generator has reached its loop.
 */
export function piped<In, Out>(
  source: AsyncIterable<In>,
  transform: (items: AsyncIterable<In>) => AsyncIterable<Out>,
): AsyncIterable<Out> {
  return {
    [Symbol.asyncIterator](): AsyncIterator<Out> {
      const input = source[Symbol.asyncIterator]();
      const output = transform({ [Symbol.asyncIterator]: () => input })[Symbol.asyncIterator]();

      async function close(): Promise<IteratorResult<Out>> {
        await Promise.all([output.return?.(), input.return?.()]);
        return { done: true, value: undefined };
      }

      async function next(): Promise<IteratorResult<Out>> {
        try {
          const result = await output.next();
          return result.done ? await close() : result;
        } catch (error) {
          // A failure to close must not hide the cause.
          await close().catch(() => undefined);
          throw error;
        }
      }

      return { next, return: close };
    },
  };
}
