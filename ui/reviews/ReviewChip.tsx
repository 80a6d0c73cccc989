import type { ReactElement } from 'react';
import type { ReviewStatus, ReviewSummary } from '../../contracts/reviews.ts';
import { StatusChip, type Tone } from '../components/StatusChip.tsx';

export const STATUS_LABELS: Record<ReviewStatus, string> = {
  open: 'Open',
  signing: 'Being signed',
  signed: 'Signed',
  withdrawn: 'Withdrawn',
};

const TONES: Record<ReviewStatus, Tone> = {
  open: 'info',
  signing: 'warning',
  signed: 'success',
  withdrawn: 'neutral',
};

export function ReviewerName({ review }: { review: ReviewSummary }): ReactElement {
  return (
    <>
      <div>{review.reviewer}</div>
      {review.needsReviewer && (
        <StatusChip status="unattended" label="Needs a new reviewer" tone="warning" />
      )}
    </>
  );
}

export function ReviewChip({ status }: { status: ReviewStatus }): ReactElement {
  return <StatusChip status={status} label={STATUS_LABELS[status]} tone={TONES[status]} />;
}
