import { startWatchdog } from './watchdog.ts';

/** The child's side of `startChild`. `answer` must not throw. */
export function serve<Order, Reply>(answer: (order: Order) => Reply | Promise<Reply>): void {
  const [parent, maxBytes] = process.argv.slice(2);
  startWatchdog(Number(parent), Number(maxBytes));
  // A signal to the whole process group must leave the parent time to finish its work.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
  process.on('message', async (order) => process.send?.(await answer(order as Order)));
}
