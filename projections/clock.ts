import { afterReading, type ClockHistory, evolveClock, STEADY } from '../core/clock/history.ts';
import type { Projection } from './engine/projection.ts';
import type { ReadModels } from './engine/read-models.ts';

const ID = 'clock';
/** Sorts after every position. */
const BEYOND_THE_LOG = '~';

/** One record, of bounded size, which every event changes. */
export const clock: Projection<ClockHistory> = {
  name: 'clock',
  version: 1,
  indexes: [],
  changes: (event) => [{ id: ID, apply: (history = STEADY) => evolveClock(history, event) }],
};

export async function clockHistory(models: ReadModels): Promise<ClockHistory> {
  const [history = STEADY] = await models.get(clock, [ID]);
  return history;
}

/** The history as it would be if this process appended an event now. */
export function withPresent(history: ClockHistory, now: string): ClockHistory {
  return afterReading(history, now, BEYOND_THE_LOG);
}
