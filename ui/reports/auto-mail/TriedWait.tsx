// Trying the query that a report waits for.
import { Alert } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import type { Preview } from '../../../contracts/previews.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { changedZone } from '../../../contracts/time-zones.ts';
import { notATruthMessage, truthOf } from '../../../contracts/waiting.ts';
import { useActions } from '../../api/data-provider.ts';
import { formatPeriod } from '../../components/format.ts';
import { LoadingState } from '../../components/States.tsx';
import { completeParameters, type QueryContext, rangeLimitOf } from '../sql/preview-values.ts';
import { useTypedPeriod } from './useCurrentPeriod.ts';

interface Tried {
  /** These two are always of the query as it is now. */
  found: { preview: Preview; period: Period } | undefined;
  error: Error | null;
  isLoading: boolean;
  load: () => void;
}

/** Runs the query only when `load` is called, with the defaults that a scheduled delivery has. */
export function useTriedWait(query: string, reportId: string | undefined): Tried {
  const { previewQuery } = useActions();
  const opened = useFormContext<QueryContext>().formState.defaultValues;
  const [dataSourceId, timeZone, maxRangeDays, parameters] = useWatch<
    QueryContext,
    ['dataSourceId', 'timeZone', 'maxRangeDays', 'parameters']
  >({ name: ['dataSourceId', 'timeZone', 'maxRangeDays', 'parameters'] });
  const { period } = useTypedPeriod(reportId);
  const body = {
    ...{ query, reportId, dataSourceId, ...period },
    timeZone: changedZone(timeZone, reportId && opened?.timeZone),
    maxRangeDays: rangeLimitOf(maxRangeDays),
    declared: completeParameters(parameters),
  };
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['tried-wait', body],
    async queryFn({ signal }) {
      if (dataSourceId === '') throw new Error('Choose a data source first.');
      if (!period)
        throw new Error('The query needs the dates of the schedule. Complete that first.');
      return { preview: await previewQuery(body, signal), period };
    },
    enabled: false,
    gcTime: 0,
  });
  return {
    found: error ? undefined : data,
    error,
    isLoading: isFetching,
    load: () => void refetch({ cancelRefetch: false }),
  };
}

function Verdict({ preview, period }: NonNullable<Tried['found']>): ReactElement {
  const [[cell] = []] = preview.rows;
  const truth = truthOf(cell);
  if (truth === null) return <Alert severity="error">{notATruthMessage(String(cell))}</Alert>;
  const outcome = truth
    ? 'true now: the report would go out'
    : 'not true yet: the report would wait';
  return (
    <Alert severity={truth ? 'success' : 'info'} role="status">
      For {formatPeriod(period)}, this is {outcome}.
    </Alert>
  );
}

export function TriedWait({ tried: { found, error, isLoading } }: { tried: Tried }): ReactNode {
  if (isLoading) return <LoadingState height={48} />;
  if (error) {
    return (
      <Alert severity="error" sx={{ whiteSpace: 'pre-wrap' }}>
        {error.message}
      </Alert>
    );
  }
  return found && <Verdict {...found} />;
}
