import Alert, { type AlertProps } from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import type { ReactElement } from 'react';
import { MONOSPACE } from '../../theme/palette.ts';

interface Props extends Pick<AlertProps, 'severity' | 'onClose'> {
  run: { error: string | null; errorDetail: string | null; warnings: string[] };
}

/** Why a run failed, in the database's or mail server's own words, and what it warned of. */
export function RunProblems({ run, severity = 'error', onClose }: Props): ReactElement {
  return (
    <>
      {run.error && (
        <Alert severity={severity} onClose={onClose}>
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
