import Alert from '@mui/material/Alert';
import { type ReactNode, Suspense } from 'react';
import type { Chart, RowPage } from '../../../contracts/reports.ts';
import { formatNumber } from '../../components/format.ts';
import { onDemand } from '../../components/onDemand.tsx';
import { LoadingState } from '../../components/States.tsx';
import { chartFor } from './chart-data.ts';

const ResultChart = onDemand(() => import('./ResultChart.tsx'));

interface Props {
  page: RowPage;
  chart: Chart | null;
  /** The result goes on past `page.total`, by an unknown number of rows. */
  truncated?: boolean;
}

/** The chart, if there is one. The library is fetched only then. */
export function ChartArea({ page, chart, truncated }: Props): ReactNode {
  const drawn = chart && chartFor(page.columns, chart);
  if (!drawn || page.rows.length === 0) return null;
  const ofAll = truncated ? '' : ` of ${formatNumber(page.total)}`;
  return (
    <>
      {(truncated || page.total > page.rows.length) && (
        <Alert severity="info" role="note">
          The chart shows only the first {formatNumber(page.rows.length)}
          {ofAll} rows. Group the rows in the query to chart them all.
        </Alert>
      )}
      <Suspense fallback={<LoadingState height={360} />}>
        <ResultChart page={page} chart={drawn} />
      </Suspense>
    </>
  );
}
