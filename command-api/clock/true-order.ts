import { type Clock, isoNow } from '../../core/clock/clock.ts';
import { clockHistory } from '../../projections/clock.ts';
import type { ReadModels } from '../../projections/engine/read-models.ts';
import type { Page } from '../http/lists.ts';

/** A record's field with its time, and the one with its position in the log. */
export interface Chronology {
  time: string;
  position: string;
}

/**
 * What a clock that was ahead has dated in the future would head a list until that day came, and
 * hide all that is really new. Meanwhile a page that is sorted by time goes by the log.
 */
export async function inTrueOrder({ models, clock }: { models: ReadModels; clock: Clock }, page: Page, by: Chronology): Promise<Page> {
  if (page.sort.field !== by.time) return page;
  const { corrections } = await clockHistory(models);
  const isMisdated = corrections.some((each) => each.was === 'ahead' && each.latest > isoNow(clock));
  return isMisdated ? { ...page, sort: { ...page.sort, field: by.position } } : page;
}
