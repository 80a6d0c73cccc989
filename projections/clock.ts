import { type Clock, isoNow } from '../core/clock/clock.ts';
import { afterReading, type ClockHistory, evolveClock, STEADY } from '../core/clock/history.ts';
import type { Page } from './engine/conditions.ts';
import type { Projection } from './engine/projection.ts';
import type { ReadModels } from './engine/read-models.ts';

const ID = 'clock';
/** Sorts after every position. */
const BEYOND_THE_LOG = '~';

/** One record, of bounded size, which every event changes. */
export const clockRecord: Projection<ClockHistory> = {
  name: 'clock',
  version: 1,
  indexes: [],
  changes: (event) => [{ id: ID, apply: (history = STEADY) => evolveClock(history, event) }],
};

export async function clockHistory(models: ReadModels): Promise<ClockHistory> {
  const [history = STEADY] = await models.get(clockRecord, [ID]);
  return history;
}

/** The history as it would be if this process appended an event now. */
export function withPresent(history: ClockHistory, now: string): ClockHistory {
  return afterReading(history, now, BEYOND_THE_LOG);
}

/** A record's field with its time, and the one with its position in the log. */
export interface Chronology {
  time: string;
  position: string;
}

/**
 * What a clock that was ahead has dated in the future would head a list until that day came, and
 * hide all that is really new. Meanwhile a page that is sorted by time goes by the log.
 */
export async function inTrueOrder(
  { models, clock }: { models: ReadModels; clock: Clock },
  page: Page,
  by: Chronology,
): Promise<Page> {
  if (page.sort.field !== by.time) return page;
  const { corrections } = await clockHistory(models);
  const isMisdated = corrections.some(
    (each) => each.was === 'ahead' && each.latest > isoNow(clock),
  );
  return isMisdated ? { ...page, sort: { ...page.sort, field: by.position } } : page;
}
