// What a resend to recipients from the data would do.
import { conflict } from '../../contracts/errors.ts';
import { type QueryCause, resendMessages } from '../../contracts/resend.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { queryChanged } from '../reports/versions.ts';
import { listFor, countsOf } from '../splits/list.ts';
import { withLists } from '../splits/recipients.ts';
import { openList, reachedBy } from '../splits/store.ts';
import { latestListed } from './reach.ts';
import {
  type Parts,
  planDestinations,
  type ResendSubject,
  type Stored,
  storedRows,
} from './resend-rows.ts';

/** Another query may give other addresses, and those that it no longer gives may have been wrong. */
function causeOf(stored: Stored, { definition }: AutoMail, unmatchedRows = 0): QueryCause | null {
  if (stored.cause) return stored.cause;
  if (queryChanged(stored.asked.definition, definition)) return 'query_changed';
  return unmatchedRows > 0 ? 'unmatched' : null;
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
      owed: list ? countsOf(listFor(list, { reached })).recipients : null,
      queryCause: causeOf(stored, report, list?.unmatchedRows),
      canChoose:
        delivery.split !== null && (await storedRows(core, delivery, report)).cause === null,
    },
  };
}
