import { Alert, type AlertProps, AlertTitle, Box } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-admin';
import {
  formatCount,
  formatDateTime,
  formatPeriod,
  type RunDates,
} from '../../components/format.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { MONOSPACE } from '../../theme/palette.ts';

const NOTE_WIDTH = { minWidth: 130, maxWidth: 260 };

interface NameProps {
  run: RunDates & { reportName: string };
  to: string;
  /** Follows the period. */
  note?: string;
  /** A further line. */
  detail?: ReactNode;
}

/** An execution or a delivery in a table: a link with its report's name, and its period. */
export function RunName({ run, to, note, detail }: NameProps): ReactElement {
  const link = <Link to={to}>{run.reportName}</Link>;
  const period = formatPeriod(run);
  const lines = (
    <>
      <span className="nowrap">{period}</span>
      {period && note && ', '}
      {note}
      {detail}
    </>
  );
  return <TwoLines main={link} note={lines} />;
}

interface StatusProps {
  run: { status: string; error: string | null; warnings: string[] };
  /** In place of the status's plain chip. */
  chip?: ReactElement;
}

/** A run's status in a table, with a word on anything that went wrong. */
export function RunStatus({ run: { status, error, warnings }, chip }: StatusProps): ReactElement {
  const note = error ?? (warnings.length > 0 && formatCount(warnings.length, 'warning'));
  return (
    <>
      {chip ?? <StatusChip status={status} />}
      {note && (
        <Box sx={{ ...NOTE_WIDTH, mt: 0.25, typography: 'caption', color: 'text.secondary' }}>
          {note}
        </Box>
      )}
    </>
  );
}

/** When a run started, with who or what started it below. */
export function RunTime({ at, origin }: { at: string; origin: string }): ReactElement {
  return <TwoLines main={<span className="nowrap">{formatDateTime(at)}</span>} note={origin} />;
}

interface ProblemsProps extends Pick<AlertProps, 'severity'> {
  run: { error: string | null; errorDetail: string | null; warnings: string[] };
}

/** Why a run failed, in the database's or mail server's own words, and what it warned of. */
export function RunProblems({ run, severity = 'error' }: ProblemsProps): ReactElement {
  return (
    <>
      {run.error && (
        <Alert severity={severity}>
          <AlertTitle sx={{ mb: run.errorDetail ? 0.5 : 0 }}>{run.error}</AlertTitle>
          <span style={{ fontFamily: MONOSPACE, whiteSpace: 'pre-wrap' }}>{run.errorDetail}</span>
        </Alert>
      )}
      {run.warnings.map((warning) => (
        <Alert key={warning} severity="warning">
          {warning}
        </Alert>
      ))}
    </>
  );
}

/** Labelled values, side by side. A fact without a value is left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactElement {
  return (
    <Box
      component="dl"
      sx={{ m: 0, display: 'flex', flexWrap: 'wrap', columnGap: { xs: 3, sm: 5 }, rowGap: 2 }}
    >
      {facts
        .filter(([, value]) => value)
        .map(([label, value], index) => (
          <Box key={index} sx={{ minWidth: 0, overflowWrap: 'anywhere' }}>
            <Box component="dt" sx={{ typography: 'caption', color: 'text.secondary', mb: 0.25 }}>
              {label}
            </Box>
            <Box component="dd" sx={{ m: 0, typography: 'body2', fontWeight: 550 }}>
              {value}
            </Box>
          </Box>
        ))}
    </Box>
  );
}
