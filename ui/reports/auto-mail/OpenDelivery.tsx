import { Box, Button } from '@mui/material';
import type { ReactNode } from 'react';
import { Link } from 'react-admin';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { formatPeriod } from '../../components/format.ts';
import { StatusChip } from '../../components/StatusChip.tsx';
import { pageOf } from '../../deliveries/deliveries.ts';

const LINE = {
  display: 'flex',
  flexWrap: 'wrap',
  alignItems: 'center',
  gap: '2px 8px',
  typography: 'body2',
};

interface Props {
  report: AutoMailReport;
  onSendNow: () => void;
}

/** The delivery of a report that waits or is going out. */
export function OpenDelivery({ report, onSendNow }: Props): ReactNode {
  const { openDelivery: open, isActive, can } = report;
  if (!open) return null;
  const isWaiting = open.status === 'waiting';
  const waiting = isActive ? 'Waiting' : 'Held by the pause';
  const going = open.status === 'retrying' ? 'Retrying' : 'Going out';
  return (
    <Box sx={LINE}>
      <StatusChip status={open.status} label={isWaiting ? waiting : going} />
      <Link to={pageOf(open)} sx={{ fontWeight: 400 }}>
        {formatPeriod(open)}
      </Link>
      {isWaiting && isActive && can.execute && (
        <Button size="small" variant="outlined" onClick={onSendNow}>
          Send Now
        </Button>
      )}
    </Box>
  );
}
