import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { MappedColumn, ResultRow } from '../../contracts/upload-rules.ts';
import { PlainTable } from '../lists/tables.tsx';

const SHOWN_ROWS = 5;
const TITLE = 'First rows, as they will be stored';

const Col = DataTable.Col<ResultRow>;

const EMPTY = (
  <Box component="em" sx={{ color: 'text.secondary' }}>
    empty
  </Box>
);

interface Props {
  mapping: MappedColumn[];
  results: ResultRow[];
}

export function StoredRows({ mapping, results }: Props): ReactElement | null {
  const rows = results.filter(({ status }) => status !== 'error').slice(0, SHOWN_ROWS);
  if (rows.length === 0) return null;
  return (
    <Box>
      <Typography variant="h3" sx={{ mb: 1 }}>
        {TITLE}
      </Typography>
      <Card>
        <PlainTable label={TITLE} rows={rows}>
          <Col label="Row in file" className="nowrap" render={({ row }) => row} />
          {mapping.map(({ title, column }) => (
            <Col key={column} label={<>{title}</>} render={({ data }) => data[column] ?? EMPTY} />
          ))}
        </PlainTable>
      </Card>
      {rows.some(({ shortened }) => shortened) && (
        <Typography variant="caption" color="textSecondary">
          Long values are shortened here. They will be stored whole.
        </Typography>
      )}
    </Box>
  );
}
