import { Box, Stack, useMediaQuery } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';

interface Cells<T> {
  /** Of the first column. */
  label: string;
  name: (row: T) => ReactNode;
  status: (row: T) => ReactNode;
  reason: (row: T) => ReactNode;
}

/** Who it was for, how it ended and why. On a phone they share a cell, so the reason is in sight. */
export function useOutcomeColumns<T extends object>(cells: Cells<T>): ReactElement[] {
  const { label, name, status, reason } = cells;
  const isPhone = useMediaQuery((theme) => theme.breakpoints.down('sm'));
  const Col = DataTable.Col<T>;
  if (isPhone) {
    const stacked = (row: T): ReactElement => (
      <Stack spacing={0.5} sx={{ minWidth: 220, py: 0.5, overflowWrap: 'anywhere' }}>
        <Box>{name(row)}</Box>
        <Box>{status(row)}</Box>
        {reason(row) && <Box>{reason(row)}</Box>}
      </Stack>
    );
    return [<Col key="all" label={label} render={stacked} />];
  }
  return [
    <Col key="name" label={label} width="28%" sx={{ minWidth: 180 }} render={name} />,
    <Col key="status" label="Status" width={120} render={status} />,
    <Col key="reason" label="Reason" sx={{ minWidth: 200 }} render={(row) => reason(row) || '-'} />,
  ];
}
