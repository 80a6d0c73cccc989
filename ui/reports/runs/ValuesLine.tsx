import { Box } from '@mui/material';
import type { ReactNode } from 'react';
import { useGetOne } from 'react-admin';
import type { Parameter } from '../../../contracts/parameters.ts';
import type { InstantReport, ReportKind } from '../../../contracts/reports.ts';
import { LIVE_REFRESH_MS } from '../../api/hooks.ts';
import { RESOURCES } from '../kinds.ts';
import { describeValues, type RunValues } from './run-values.ts';

const VALUE_LENGTH = 40;
const TWO_LINES = {
  maxWidth: 360,
  overflow: 'hidden',
  display: '-webkit-box',
  WebkitBoxOrient: 'vertical',
  WebkitLineClamp: 2,
};

interface Props {
  kind: ReportKind;
  run: RunValues & { reportId: string };
}

/** The parameters of a run's report, which have the labels. A deleted report gives none. */
export function useDeclared({ kind, run }: Props): Parameter[] | undefined {
  const enabled = Object.keys(run.parameters).length > 0;
  return useGetOne<InstantReport>(
    RESOURCES[kind],
    { id: run.reportId },
    { enabled, staleTime: LIVE_REFRESH_MS, retryOnMount: false },
  ).data?.parameters;
}

/** A run's values in a list, cut to fit. */
export function ValuesLine(props: Props): ReactNode {
  const declared = useDeclared(props);
  const text = describeValues(props.run, declared, VALUE_LENGTH);
  return (
    text && (
      <Box title={describeValues(props.run, declared)} sx={TWO_LINES}>
        {text}
      </Box>
    )
  );
}
