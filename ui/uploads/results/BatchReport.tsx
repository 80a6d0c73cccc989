import Alert from '@mui/material/Alert';
import type { ReactElement, ReactNode } from 'react';
import type { Batch } from '../../../contracts/batches.ts';
import { verdictOf } from '../wording.ts';
import { BatchCounts } from './BatchCounts.tsx';
import { DetectedFacts } from './DetectedFacts.tsx';
import { UploadResults } from './UploadResults.tsx';

const UNCOUNTED = ['running', 'interrupted', 'failed'];

interface Props {
  batch: Batch;
  children?: ReactNode;
}

export function BatchReport({ batch, children }: Props): ReactElement {
  const { severity, text } = verdictOf(batch);
  return (
    <>
      <Alert severity={severity}>{text}</Alert>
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
