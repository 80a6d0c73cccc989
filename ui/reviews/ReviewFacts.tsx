import { Alert, Box, LinearProgress, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import {
  notCoveredInWords,
  OTHER_ACCESS_STAYS,
  outcomesInWords,
  scopeInWords,
} from '../../contracts/review-wording.ts';
import type { Progress, Review } from '../../contracts/reviews.ts';
import { Digest } from '../audit/cells.tsx';
import { Facts } from '../components/Facts.tsx';
import { formatCount, formatDateTime, formatNumber } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { ReviewChip, ReviewerName } from './ReviewChip.tsx';

type Fact = [string, ReactNode];

function deed(name: string, at: string | null, by: string | null): Fact[] {
  return at ? [[name, `${formatDateTime(at)} by ${by}`]] : [];
}

function ProgressBar({ total, progress }: { total: number; progress: Progress }): ReactElement {
  const { undecided, toRevoke, leftToAdmins } = progress;
  const decided = total - undecided;
  return (
    <Stack spacing={1}>
      <Typography role="status" sx={{ fontWeight: 600 }}>
        {formatNumber(decided)} of {formatCount(total, 'item')} decided
      </Typography>
      <LinearProgress
        variant="determinate"
        aria-label="Items decided"
        value={total === 0 ? 100 : (100 * decided) / total}
        sx={{ height: 6, borderRadius: 3 }}
      />
      <Typography variant="body2" sx={{ color: 'text.secondary' }}>
        As decided, signing revokes {toRevoke > 0 ? formatCount(toRevoke, 'item') : 'nothing'}.
        {leftToAdmins > 0 &&
          ` An administrator must decide ${formatCount(leftToAdmins, 'item')} of the reviewer's own access.`}
      </Typography>
    </Stack>
  );
}

function Result({ review: { outcomes, seal } }: { review: Review }): ReactNode {
  if (!outcomes) return null;
  const counts = outcomesInWords(outcomes).map(([label, count]): Fact => [
    label,
    formatNumber(count),
  ]);
  const sealed: Fact = seal
    ? [`Seal ${seal.number}`, <Digest value={seal.digest} />]
    : ['Seal', 'Being made. The downloads follow.'];
  return <Facts facts={[...counts, sealed]} />;
}

export function ReviewFacts({ review }: { review: Review }): ReactElement {
  const gridTemplateColumns = { xs: 'minmax(0, 1fr)', md: 'repeat(2, minmax(0, 1fr))' };
  return (
    <Panel padded>
      <Box sx={{ display: 'grid', gap: 3, alignItems: 'start', gridTemplateColumns }}>
        <Facts
          facts={[
            ['Status', <ReviewChip status={review.status} />],
            ['Scope', scopeInWords(review.folderName)],
            ['Reviewer', <ReviewerName review={review} />],
            ...deed('Opened', review.openedAt, review.openedBy),
            ...deed('Signed', review.signedAt, review.signedBy),
            ...deed('Withdrawn', review.withdrawnAt, review.withdrawnBy),
          ]}
        />
        {review.progress && <ProgressBar total={review.itemCount} progress={review.progress} />}
        <Result review={review} />
      </Box>
    </Panel>
  );
}

export function ReviewNotices({ review }: { review: Review }): ReactElement {
  const { status, progress, notCovered, outcomes, withdrawnReason } = review;
  return (
    <>
      {review.needsReviewer && (
        <Alert severity="warning">
          The reviewer, {review.reviewer}, has been deactivated or deleted, so nobody can sign this
          review.{' '}
          {review.canChange ? 'Click Edit to name another.' : 'An administrator can name another.'}{' '}
          The decisions made so far stay.
        </Alert>
      )}
      {status === 'signing' && (
        <Alert severity="warning">
          Signing has begun and has not finished, so some revocations may have been carried out. The
          reviewer can finish it.
        </Alert>
      )}
      {status === 'withdrawn' && (
        <Alert severity="info" role="note" sx={{ overflowWrap: 'anywhere' }}>
          This review was withdrawn, and revoked nothing.
          {withdrawnReason && <div>Reason: {withdrawnReason}</div>}
        </Alert>
      )}
      {outcomes && outcomes.revoked > 0 && (
        <Alert severity="info" role="note">
          {OTHER_ACCESS_STAYS}
        </Alert>
      )}
      {progress && progress.outdated > 0 && (
        <Alert severity="warning">
          Access changed after it was decided, so {formatCount(progress.outdated, 'item')} must be
          decided again.
        </Alert>
      )}
      {notCovered && notCovered.grants + notCovered.memberships > 0 && (
        <Alert severity="info" role="note">
          Not covered: {notCoveredInWords(notCovered)}, added {progress ? 'since' : 'between'} the
          opening{progress ? '' : ' and the signing'}.
        </Alert>
      )}
    </>
  );
}
