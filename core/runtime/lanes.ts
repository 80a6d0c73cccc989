import pLimit, { type LimitFunction } from 'p-limit';

export type InLane = <T>(lane: string, work: () => Promise<T>) => Promise<T>;

/** Runs at most `width` pieces of work at once in each lane. A full lane holds up no other. */
export function inLanes(width: number): InLane {
  const lanes = new Map<string, LimitFunction>();
  return (lane, work) => {
    const limit = lanes.get(lane) ?? pLimit(width);
    lanes.set(lane, limit);
    return limit(work);
  };
}
