import { useQuery } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { type Control, useWatch } from 'react-hook-form';
import type { ReportDefinition, ReportKind } from '../../../contracts/reports.ts';
import { ApiError } from '../../api/api-error.ts';
import { useActions } from '../../api/data-provider.ts';
import {
  choicesIn,
  type ChoicesPreview,
  choicesPreviewOf,
  type DraftChoices,
  lackOf,
  type Purpose,
} from './draft-choices.ts';
import type { PreviewValues } from './preview-values.ts';

/** The report that is being written, and the form of its preview. */
export interface Drafting {
  kind: ReportKind;
  reportId: string | undefined;
  report: Control<ReportDefinition>;
  preview: Control<PreviewValues>;
}

export const DraftingContext = createContext<Drafting | null>(null);

export function useDrafting(): Drafting {
  const drafting = useContext(DraftingContext);
  if (!drafting) throw new Error('This input belongs in the form of a report');
  return drafting;
}

export interface FetchedChoices {
  asked: ChoicesPreview;
  /** These two are always of the query and the values as they are now. */
  found: DraftChoices | undefined;
  error: ApiError | null;
  isLoading: boolean;
  load: () => void;
}

/** Runs a parameter's query only when `load` is called, since each run is in the audit trail. */
export function useDraftChoices(name: string, purpose: Purpose): FetchedChoices {
  const { previewQuery } = useActions();
  const { reportId, report, preview } = useDrafting();
  const [dataSourceId, timeZone, maxRangeDays, parameters] = useWatch({
    control: report,
    name: ['dataSourceId', 'timeZone', 'maxRangeDays', 'parameters'],
  });
  const values = useWatch({ control: preview }) as PreviewValues;
  const context = { dataSourceId, timeZone, maxRangeDays, parameters };
  const asked = choicesPreviewOf(name, context, values, purpose);

  async function run(signal: AbortSignal): Promise<DraftChoices> {
    const lack = lackOf(asked);
    if (lack) throw new ApiError(400, { message: lack });
    return choicesIn(await previewQuery({ ...asked, reportId }, signal));
  }
  const { data, error, isFetching, refetch } = useQuery<DraftChoices, ApiError>({
    queryKey: ['draft-choices', reportId, asked],
    queryFn: ({ signal }) => run(signal),
    enabled: false,
    gcTime: 0,
  });
  return {
    asked,
    found: error ? undefined : data,
    error,
    isLoading: isFetching,
    load: () => void refetch({ cancelRefetch: false }),
  };
}
