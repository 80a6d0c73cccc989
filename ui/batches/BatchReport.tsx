import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Paper from '@mui/material/Paper';
import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import type { Batch } from '../../contracts/batches.ts';
import { formatNumber } from '../components/format.ts';
import { DetectedFacts } from './DetectedFacts.tsx';
import { UploadResults } from './UploadResults.tsx';
import { verdictOf } from './wording.ts';

function countsOf(batch: Batch): [string, number][] {
  if (batch.allOrNothing && batch.failed > 0) {
    return [
      ['Rows in file', batch.total],
      ['Valid', batch.total - batch.failed],
      ['Refused', batch.failed],
    ];
  }
  const planned = batch.status === 'dry_run';
  const counts: [string, number, boolean][] = [
    ['Rows in file', batch.total, true],
    [planned ? 'To insert' : 'Inserted', batch.inserted, true],
    [planned ? 'To update' : 'Updated', batch.updated, batch.mode === 'upsert'],
    [planned ? 'To delete' : 'Deleted', batch.deleted, batch.mode === 'replace'],
    ['Refused', batch.failed, true],
    [planned ? 'Values to round' : 'Values rounded', batch.rounded, batch.rounded > 0],
  ];
  return counts.filter(([, , shown]) => shown).map(([label, count]) => [label, count]);
}

function BatchCounts({ batch }: { batch: Batch }): ReactElement {
  return (
    <Paper
      component="dl"
      variant="outlined"
      sx={{ m: 0, px: 2, py: 1.5, display: 'flex', flexWrap: 'wrap', gap: 2 }}
    >
      {countsOf(batch).map(([label, count]) => (
        <Box key={label} sx={{ flex: '1 0 auto' }}>
          <Typography component="dt" variant="caption" color="textSecondary">
            {label}
          </Typography>
          <Typography component="dd" sx={{ fontSize: 20, fontWeight: 600 }}>
            {formatNumber(count)}
          </Typography>
        </Box>
      ))}
    </Paper>
  );
}

const UNCOUNTED = ['running', 'interrupted', 'failed'];

interface Props {
  batch: Batch;
  children?: ReactNode;
}

export function BatchReport({ batch, children }: Props): ReactElement {
  const { severity, text } = verdictOf(batch);
  const hasBadRows = batch.status === 'completed_with_errors' || batch.status === 'rejected';
  return (
    <>
      <Alert severity={severity}>
        {text}
        {hasBadRows && ' Please review the results below.'}
      </Alert>
      {batch.warnings.map((warning) => (
        <Alert key={warning} severity="warning">
          {warning}
        </Alert>
      ))}
      {!UNCOUNTED.includes(batch.status) && <BatchCounts batch={batch} />}
      {children}
      {batch.detected && <DetectedFacts detected={batch.detected} />}
      {batch.results.length > 0 && <UploadResults key={batch.id} batch={batch} />}
    </>
  );
}
