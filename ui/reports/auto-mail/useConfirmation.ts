// What a person is shown before a report is sent by hand, and what then holds the server to it.
import { skipToken, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useDataProvider, useEvent } from 'react-admin';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { CHANGED_SINCE_CHECK } from '../../../contracts/errors.ts';
import type { Audience } from '../../../contracts/rehearsals.ts';
import { isFromData } from '../../../contracts/splits.ts';
import { ApiError } from '../../api/api-error.ts';
import { useActions } from '../../api/data-provider.ts';
import { refreshAll } from '../../api/query-client.ts';
import { RESOURCES } from '../kinds.ts';

const NOT_COUNTED = 'The recipients have not been counted for these dates and values.';

export interface Counting {
  /** Of the report as it is, and of the dates and values that are wanted now. */
  audience: Audience | undefined;
  error: Error | null;
  isCounting: boolean;
  /** Counts for the dates and values that are wanted now. */
  count: () => void;
}

export interface Confirmation extends Counting {
  /** As it was last loaded. */
  report: AutoMailReport;
  canSend: boolean;
  /** `start` passes on what was shown. If the server refuses that as stale, it is loaded anew. */
  send: <T>(request: object, start: (shown: Shown) => Promise<T>) => Promise<T>;
}

export interface Shown {
  version: number;
  confirm?: string;
}

function isSame(one: object | null, other: object | null): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * `wantedFor` gives the dates and values, or `null` for a test, which needs no count. Counting
 * recipients from the data runs the query, so other dates are counted only when `count` is called.
 */
export function useConfirmation(
  opened: AutoMailReport,
  wantedFor: (report: AutoMailReport) => object | null,
): Confirmation {
  const { countAudience } = useActions();
  const { getOne } = useDataProvider();
  const [report, setReport] = useState(opened);
  const wanted = wantedFor(report);
  const [counted, setCounted] = useState(wanted);
  const { id, version } = report;
  const fromData = isFromData(report);

  const body = counted && (fromData ? counted : {});
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['audience', id, version, body],
    queryFn: body ? ({ signal }) => countAudience(id, body, signal) : skipToken,
    // Reloading the screen must neither run the query, nor change what is about to be confirmed.
    staleTime: 'static',
    gcTime: 0,
  });
  const isCurrent = !fromData || isSame(counted, wanted);

  const reload = useEvent(async () => {
    setReport((await getOne<AutoMailReport>(RESOURCES.auto_mail, { id })).data);
    refreshAll();
  });
  const isBehind = data !== undefined && data.version > version;
  useEffect(() => {
    if (isBehind) reload().catch(() => undefined);
  }, [isBehind, reload]);

  const audience = isCurrent && !isFetching && !error && !isBehind ? data : undefined;
  const needsCount = fromData && wanted !== null;
  // Listed addresses are on the screen, counted or not. A group's members are not.
  const awaitsMembers = isFetching && report.mailGroupIds.length > 0;

  async function send<T>(request: object, start: (shown: Shown) => Promise<T>): Promise<T> {
    if (needsCount && !(audience && isSame(counted, request))) throw new Error(NOT_COUNTED);
    try {
      return await start({ version, confirm: audience?.confirm });
    } catch (refusal) {
      const code = refusal instanceof ApiError && refusal.code;
      if (code === CHANGED_SINCE_CHECK) void refetch();
      if (code === CHANGED_SINCE_CHECK || code === 'stale_version') await reload();
      throw refusal;
    }
  }

  return {
    report,
    audience,
    error: isCurrent ? error : null,
    isCounting: isCurrent && isFetching,
    count: () => (isCurrent ? void refetch() : setCounted(wanted)),
    canSend: needsCount ? audience !== undefined : !awaitsMembers,
    send,
  };
}
