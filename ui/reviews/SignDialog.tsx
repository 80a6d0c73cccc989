import { Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useGetList, useNotify } from 'react-admin';
import { OTHER_ACCESS_STAYS } from '../../contracts/review-wording.ts';
import type { Progress, Review, ReviewItem } from '../../contracts/reviews.ts';
import { useActions } from '../api/data-provider.ts';
import { refreshAll } from '../api/query-client.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { formatCount, formatNumber } from '../components/format.ts';
import { Loaded } from '../components/States.tsx';
import { ItemLines } from './item-cells.tsx';
import { itemsOf } from './reviews.ts';

const MOST_LISTED = 100;

function Revocations({ review }: { review: Review }): ReactElement {
  const query = useGetList<ReviewItem>(
    itemsOf(review),
    {
      filter: { toRevoke: true },
      sort: { field: 'id', order: 'ASC' },
      pagination: { page: 1, perPage: MOST_LISTED },
    },
    { gcTime: 0 },
  );
  const more = (query.total ?? 0) - MOST_LISTED;
  return (
    <Loaded query={query}>
      {(items) => (
        <>
          <ItemLines label="To be revoked" items={items} />
          {more > 0 && (
            <Typography variant="body2">
              And {formatNumber(more)} more. Filter the items by Revoke to see them all.
            </Typography>
          )}
        </>
      )}
    </Loaded>
  );
}

interface Props {
  review: Review;
  progress: Progress;
  onClose: () => void;
}

export function SignDialog({ review, progress, onClose }: Props): ReactElement {
  const { signReview } = useActions();
  const notify = useNotify();
  // What the dialog opened with is what is confirmed, whatever the page loads meanwhile.
  const [{ toRevoke, confirm }] = useState(progress);
  const effect =
    toRevoke > 0 ? `revokes ${formatCount(toRevoke, 'item')} at once` : 'revokes nothing';

  function showProblem(message: string): void {
    notify(message, { type: 'error' });
    onClose();
    refreshAll();
  }
  return (
    <ConfirmDialog
      title="Sign Review"
      message={`Signing ${effect}, in your name, and seals the log. The review can then no longer change.`}
      confirmLabel="Sign"
      destructive={toRevoke > 0}
      success="Review signed and sealed."
      onConfirm={() => signReview(review.id, confirm)}
      onProblem={showProblem}
      onClose={onClose}
    >
      {toRevoke > 0 && <Revocations review={review} />}
      {toRevoke > 0 && <Typography variant="body2">{OTHER_ACCESS_STAYS}</Typography>}
    </ConfirmDialog>
  );
}
