import Box from '@mui/material/Box';
import Paper from '@mui/material/Paper';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import type { Batch } from '../../../contracts/batches.ts';
import { formatNumber } from '../../components/format.ts';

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

export function BatchCounts({ batch }: { batch: Batch }): ReactElement {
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
