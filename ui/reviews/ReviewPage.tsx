import DrawOutlined from '@mui/icons-material/DrawOutlined';
import { Button, Stack } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useParams } from 'react-router';
import type { Review } from '../../contracts/reviews.ts';
import { useApi } from '../api/hooks.ts';
import { apiPath } from '../api/resources.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { DeleteDialog } from '../components/record-dialogs.tsx';
import { Loaded } from '../components/States.tsx';
import { ItemTable } from './ItemTable.tsx';
import { ReviewDialog } from './ReviewDialog.tsx';
import { ReviewDownloads } from './ReviewDownloads.tsx';
import { ReviewFacts, ReviewNotices } from './ReviewFacts.tsx';
import { REVIEWS } from './reviews.ts';
import { SignDialog } from './SignDialog.tsx';

const SEAL_REFRESH_MS = 3000;

function Actions({ review }: { review: Review }): ReactElement {
  const { user } = useCurrentUser();
  const [open, setOpen] = useState<'edit' | 'withdraw' | 'sign' | null>(null);
  const close = (): void => setOpen(null);
  const { status, progress, canChange } = review;
  return (
    <>
      {canChange && (
        <Button variant="outlined" onClick={() => setOpen('edit')}>
          Edit
        </Button>
      )}
      {canChange && status === 'open' && (
        <Button variant="outlined" color="error" onClick={() => setOpen('withdraw')}>
          Withdraw
        </Button>
      )}
      {progress && review.reviewerId === user.id && (
        <Button
          variant="contained"
          startIcon={<DrawOutlined />}
          disabled={progress.undecided > 0}
          onClick={() => setOpen('sign')}
        >
          {status === 'signing' ? 'Finish Signing' : 'Sign Review'}
        </Button>
      )}
      <ReviewDownloads review={review} variant="outlined" size="medium" />
      {open === 'edit' && <ReviewDialog record={review} onClose={close} />}
      {open === 'sign' && progress && (
        <SignDialog review={review} progress={progress} onClose={close} />
      )}
      {open === 'withdraw' && (
        <DeleteDialog
          resource={REVIEWS}
          id={review.id}
          success="Review withdrawn."
          title="Withdraw Review"
          message={`Withdraw "${review.name}"? It revokes nothing, cannot be reopened, and stays in the audit trail.`}
          confirmLabel="Withdraw"
          askReason
          onClose={close}
        />
      )}
    </>
  );
}

function awaitsSeal(review: Review | undefined): boolean {
  return review?.status === 'signed' && review.seal === null;
}

export default function ReviewPage(): ReactElement {
  const { id = '' } = useParams();
  const query = useApi<Review>(`${apiPath(REVIEWS, id)}?items=false`, {
    refetchInterval: ({ state }) => awaitsSeal(state.data) && SEAL_REFRESH_MS,
  });
  return (
    <>
      <PageHeader
        title={query.data?.name ?? 'Access Review'}
        back={{ to: `/${REVIEWS}`, label: 'Access Reviews' }}
        actions={query.data && <Actions review={query.data} />}
      />
      <Loaded query={query}>
        {(review) => (
          <Stack spacing={2} useFlexGap>
            <ReviewFacts review={review} />
            <ReviewNotices review={review} />
            <ItemTable review={review} />
          </Stack>
        )}
      </Loaded>
    </>
  );
}
