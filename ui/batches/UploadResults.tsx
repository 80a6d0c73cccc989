import CheckCircleOutlined from '@mui/icons-material/CheckCircleOutlined';
import ErrorOutlined from '@mui/icons-material/ErrorOutlineOutlined';
import { Box, Card, Stack, Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { Batch, BatchStatus } from '../../contracts/batches.ts';
import type { ResultRow } from '../../contracts/upload-rules.ts';
import { useApi } from '../api/hooks.ts';
import { withQuery } from '../api/request.ts';
import { DownloadButton } from '../components/buttons.tsx';
import { formatNumber } from '../components/format.ts';
import { Loaded, type Query } from '../components/States.tsx';
import { Switcher } from '../components/Switcher.tsx';
import { RowsPagination } from '../lists/PagedList.tsx';

const RESULTS_PER_PAGE = 25;

/** `total` is how many can be paged through. A check is not stored, so only its first rows can. */
type ResultRows = Query<ResultRow[]> & { total: number };

/** The first rows came with the batch. Later pages are fetched. */
function useResultRows(batch: Batch, errorsOnly: boolean, page: number): ResultRows {
  const held = errorsOnly ? batch.failures : batch.results;
  const all = errorsOnly ? batch.failed : batch.total;
  const total = batch.status === 'dry_run' ? held.length : all;
  const start = (page - 1) * RESULTS_PER_PAGE;
  const end = Math.min(start + RESULTS_PER_PAGE, total);
  const isHeld = end <= held.length;

  const path = withQuery(`/uploads/batches/${batch.id}/rows`, {
    range: [start, end - 1],
    filter: errorsOnly ? { status: 'error' } : undefined,
  });
  const { data, error, refetch } = useApi<{ results: ResultRow[] }>(path, {
    enabled: !isHeld,
    placeholderData: (previous) => previous,
  });
  return { data: isHeld ? held.slice(start, end) : data?.results, error, refetch, total };
}

/** A good row of a batch that stored nothing was no success. */
const GOOD_ROW: Partial<Record<BatchStatus, string>> = {
  dry_run: 'Valid',
  rejected: 'Valid, not stored',
};

function ResultLine({ result, good }: { result: ResultRow; good: string }): ReactElement {
  const failed = result.status === 'error';
  const Icon = failed ? ErrorOutlined : CheckCircleOutlined;
  return (
    <Box
      component="li"
      sx={{ display: 'flex', gap: 1, px: 1.5, py: 0.5, overflowWrap: 'anywhere' }}
    >
      <Icon color={failed ? 'error' : 'success'} sx={{ fontSize: 17, mt: '1px' }} />
      <Typography variant="body2" color={failed ? 'error' : 'textPrimary'}>
        Row {result.row}: {failed ? result.error : good}
      </Typography>
    </Box>
  );
}

export function UploadResults({ batch }: { batch: Batch }): ReactElement {
  // In a long file the errors would otherwise be pages away.
  const [errorsOnly, setErrorsOnly] = useState(batch.failed > 0 && batch.total > RESULTS_PER_PAGE);
  const [page, setPage] = useState(1);
  const rows = useResultRows(batch, errorsOnly, page);
  const title = batch.status === 'dry_run' ? 'Check Results' : 'Upload Results';
  const good = GOOD_ROW[batch.status] ?? 'Success';

  function show(which: 'all' | 'errors'): void {
    setErrorsOnly(which === 'errors');
    setPage(1);
  }

  return (
    <Box>
      <Stack direction="row" sx={{ mb: 1 }}>
        <Typography variant="h3" sx={{ mr: 'auto' }}>
          {title}
        </Typography>
        {batch.rejectedUrl && (
          <DownloadButton path={batch.rejectedUrl}>Download Bad Rows</DownloadButton>
        )}
        {batch.failed > 0 && (
          <Switcher
            label="Rows to list"
            labels={{
              all: `All (${formatNumber(batch.total)})`,
              errors: `Errors (${formatNumber(batch.failed)})`,
            }}
            value={errorsOnly ? 'errors' : 'all'}
            onChange={show}
          />
        )}
      </Stack>
      <Card>
        <Loaded query={rows}>
          {(results) => (
            <Box component="ul" aria-label={title} sx={{ m: 0, px: 0, py: 0.75 }}>
              {results.map((result) => (
                <ResultLine key={result.row} result={result} good={good} />
              ))}
            </Box>
          )}
        </Loaded>
        <RowsPagination
          page={page}
          perPage={RESULTS_PER_PAGE}
          total={rows.total}
          setPage={setPage}
        />
      </Card>
      {rows.total < (errorsOnly ? batch.failed : batch.total) && (
        <Typography variant="caption" color="textSecondary">
          Every row was checked. The first {formatNumber(rows.total)} are listed.
        </Typography>
      )}
    </Box>
  );
}
