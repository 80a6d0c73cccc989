// What a resend to recipients from the data would do.
import { conflict } from '../../contracts/errors.ts';
import { resendMessages } from '../../contracts/resend.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import type { Core } from '../core.ts';
import { listFor, countsOf } from '../splits/list.ts';
import { withLists } from '../splits/recipients.ts';
import { openList, reachedBy } from '../splits/store.ts';
import type { Series } from './reach.ts';
import {
  type Parts,
  planDestinations,
  type ResendSubject,
  type Stored,
  storedRows,
} from './resend-rows.ts';

/** Of these deliveries, the one with the newest list of recipients from the data. */
export function latestListed(series: Series): DeliveryState | undefined {
  // A resend to chosen recipients may have taken over older rows.
  const listed = series.filter(({ split }) => split);
  return listed.findLast(({ queried }) => queried) ?? listed.at(-1);
}

/** It rests on who has the mail, so that must be known, and must not be about to change. */
export async function planFromData(core: Core, subject: ResendSubject): Promise<Parts> {
  const { delivery, report, series } = subject;
  if (series.some(({ finishedAt }) => !finishedAt))
    throw conflict('unfinished', resendMessages.seriesUnfinished);
  const listed = series.filter(({ split }) => split);
  if ((await withLists(core, listed)).length < listed.length)
    throw conflict('file_expired', resendMessages.listGone);

  const latest = latestListed(series);
  const stored: Stored = latest ? await storedRows(core, latest, report) : { cause: 'not_stored' };
  const list = latest?.split && (await openList(core, latest.id, latest.split.fileId)).list;
  const reached = await reachedBy(core, listed);
  return {
    recipients: [],
    destinations: await planDestinations(core, subject, stored),
    fromData: {
      owed: list ? countsOf(listFor(list, (pair) => !reached.has(pair))).recipients : null,
      queryCause: stored.cause ?? (list?.unmatchedRows ? 'unmatched' : null),
      canChoose:
        delivery.split !== null && (await storedRows(core, delivery, report)).cause === null,
    },
  };
}
