import Alert from '@mui/material/Alert';
import type { ReactNode } from 'react';
import type { DataSourceTest } from '../../contracts/data-sources.ts';

export function TestOutcome({ result }: { result?: DataSourceTest }): ReactNode {
  if (!result) return null;
  return (
    <>
      {result.ok ? (
        <Alert severity="success">The connection works.</Alert>
      ) : (
        <Alert severity="error">The connection failed: {result.error}</Alert>
      )}
      {result.warnings.map((warning) => (
        <Alert key={warning} severity="warning">
          {warning}
        </Alert>
      ))}
    </>
  );
}
