import { Alert, Box, Card, Chip, Paper, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';
import type { Batch } from '../../contracts/batches.ts';
import type { Detected, MappedColumn, ResultRow } from '../../contracts/upload-rules.ts';
import { formatNumber } from '../components/format.ts';
import { Warnings } from '../components/States.tsx';
import { PlainTable } from '../lists/tables.tsx';
import { DATE_ORDER_LABELS, DECIMAL_MARK_LABELS } from '../uploads/labels.ts';
import { UploadResults } from './UploadResults.tsx';
import { verdictOf } from './wording.ts';

const FORMATS: Record<Detected['format'], string> = {
  csv: 'CSV',
  xlsx: 'Excel (.xlsx)',
  xls: 'Excel 97-2003 (.xls)',
  xlsb: 'Excel binary (.xlsb)',
  html: 'HTML table',
  xml: 'Excel 2003 XML',
};
const SEPARATORS: Record<string, string> = {
  ',': 'comma',
  ';': 'semicolon',
  '\t': 'tab',
  '|': 'pipe',
};

function factsOf(detected: Detected): string[] {
  const { sheet, encoding, separator, dateOrder, decimalMark, ignoredColumns } = detected;
  return [
    `Format: ${FORMATS[detected.format]}`,
    sheet && `Sheet: ${sheet}`,
    encoding && `Encoding: ${encoding.toUpperCase()}`,
    separator && `Separator: ${SEPARATORS[separator] ?? separator}`,
    `Titles in row ${detected.headerRow}`,
    dateOrder && `Dates: ${DATE_ORDER_LABELS[dateOrder]}`,
    decimalMark && `Decimal mark: ${DECIMAL_MARK_LABELS[decimalMark]}`,
    ignoredColumns.length > 0 && `Ignored columns: ${ignoredColumns.join(', ')}`,
  ].filter((fact): fact is string => Boolean(fact));
}

export function DetectedFacts({ detected }: { detected: Detected }): ReactElement {
  return (
    <Stack role="group" aria-label="How the file was read" direction="row" sx={{ gap: 0.75 }}>
      {factsOf(detected).map((fact) => (
        <Chip key={fact} label={fact} title={fact} variant="outlined" />
      ))}
    </Stack>
  );
}

const SHOWN_ROWS = 5;
const TITLE = 'First rows, as they will be stored';

const Col = DataTable.Col<ResultRow>;

const EMPTY = (
  <Box component="em" sx={{ color: 'text.secondary' }}>
    empty
  </Box>
);

interface StoredRowsProps {
  mapping: MappedColumn[];
  results: ResultRow[];
}

export function StoredRows({ mapping, results }: StoredRowsProps): ReactElement | null {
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
      <Warnings texts={batch.warnings} />
      {!UNCOUNTED.includes(batch.status) && <BatchCounts batch={batch} />}
      {children}
      {batch.detected && <DetectedFacts detected={batch.detected} />}
      {batch.results.length > 0 && <UploadResults key={batch.id} batch={batch} />}
    </>
  );
}
