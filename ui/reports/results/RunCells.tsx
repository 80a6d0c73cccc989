import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router';
import type { Period } from '../../../contracts/schedule.ts';
import { formatCount } from '../../components/format.ts';
import { StatusChip } from '../../components/StatusChip.tsx';
import { TwoLines } from '../../components/TwoLines.tsx';
import { formatPeriod } from '../range/period.ts';

interface NameProps {
  run: Period & { reportName: string };
  to: string;
  /** Follows the period. */
  note?: string;
}

/** An execution or a delivery in a table: a link with its report's name, and its period. */
export function RunName({ run, to, note }: NameProps): ReactElement {
  const link = (
    <Link component={RouterLink} to={to}>
      {run.reportName}
    </Link>
  );
  const period = <span className="nowrap">{formatPeriod(run)}</span>;
  return (
    <TwoLines
      main={link}
      note={
        <>
          {period}
          {note}
        </>
      }
    />
  );
}

interface Props {
  run: { status: string; error: string | null; warnings: string[] };
  /** In place of the status's plain chip. */
  chip?: ReactElement;
}

/** A run's status in a table, with a word on anything that went wrong. */
export function RunStatus({ run: { status, error, warnings }, chip }: Props): ReactElement {
  const note = error ?? (warnings.length > 0 && formatCount(warnings.length, 'warning'));
  return (
    <>
      {chip ?? <StatusChip status={status} />}
      {note && (
        <Box
          sx={{
            mt: 0.25,
            minWidth: 130,
            maxWidth: 260,
            typography: 'caption',
            color: 'text.secondary',
          }}
        >
          {note}
        </Box>
      )}
    </>
  );
}
