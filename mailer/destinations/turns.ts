// All deliveries share each destination.
import pLimit, { type LimitFunction } from 'p-limit';
import { DestinationError } from '../../adapters/destinations/port.ts';

export type DestinationTurns = <T>(destinationId: string, send: () => Promise<T>) => Promise<T>;

const AT_ONCE = 2;

/**
 * A few messages go to a destination at a time, in the order in which they came. When it is found to
 * be away, those who were waiting share that answer, and do not each wait for a timeout of their own.
 */
export function destinationTurns(): DestinationTurns {
  const known = new Map<string, { limit: LimitFunction; outage?: DestinationError }>();
  return (destinationId, send) => {
    const turns = known.get(destinationId) ?? { limit: pLimit(AT_ONCE) };
    known.set(destinationId, turns);
    const before = turns.outage;
    return turns.limit(async () => {
      if (turns.outage && turns.outage !== before) throw turns.outage;
      try {
        return await send();
      } catch (error) {
        // The detail may name the other delivery's file.
        if (error instanceof DestinationError && error.circumstances.temporary)
          turns.outage = new DestinationError(error.message, {
            ...error.circumstances,
            detail: undefined,
          });
        throw error;
      }
    });
  };
}
