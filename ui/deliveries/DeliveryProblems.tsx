import { Alert } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-admin';
import { type Delivery, deliveryMessages } from '../../contracts/deliveries.ts';
import { useConfig } from '../api/hooks.ts';
import { formatCount } from '../components/format.ts';
import { RunProblems } from '../reports/runs/RunParts.tsx';
import { pageOf } from './deliveries.ts';
import { isFollowedUp, isPutRight } from './overall.ts';

interface Props {
  delivery: Delivery;
}

function NewestLink({ delivery: { id, overall, resends } }: Props): ReactNode {
  const hasNewerRows = overall && overall.deliveryId !== id;
  const target = hasNewerRows ? { id: overall.deliveryId } : resends.at(-1);
  if (!target) return null;
  return (
    <Link to={pageOf(target)} underline="always">
      {hasNewerRows ? 'View the delivery with the newest rows' : 'View the latest resend'}
    </Link>
  );
}

/** Where the mail stands by now, once a resend or a later run has followed this delivery. */
export function OverallNotice({ delivery }: Props): ReactNode {
  const { overall, resends } = delivery;
  const isOutbox = useConfig()?.mail === 'outbox';
  if (!overall || !isFollowedUp(delivery)) return null;
  if (isPutRight(delivery)) {
    const mayBeKept = isOutbox || [delivery, ...resends].some(({ outbox }) => outbox);
    const news = mayBeKept
      ? 'Every mail for the newest rows has since been sent, or kept in the outbox.'
      : 'The mail has been put right: everyone in the newest rows has theirs.';
    return (
      <Alert severity={mayBeKept ? 'info' : 'success'} role="note">
        <strong>{news}</strong> This page shows how this delivery went at the time.{' '}
        <NewestLink delivery={delivery} />
      </Alert>
    );
  }
  const left = [
    overall.owed > 0 &&
      `${formatCount(overall.owed, 'recipient still lacks', 'recipients still lack')} the mail`,
    overall.hasUnmatchedRows && 'some rows still reach nobody',
  ].filter(Boolean);
  if (left.length === 0) return null;
  return (
    <Alert severity="warning" role="note">
      Counting resends and later runs, <strong>{left.join(', and ')}</strong>.{' '}
      <NewestLink delivery={delivery} />
    </Alert>
  );
}

/** What went wrong in this delivery. What has been mended since is told as history. */
export function DeliveryProblems({ delivery }: Props): ReactElement {
  const { status, overall, destinations, hasUnmatchedRows, unmatchedRows } = delivery;
  const { error, errorDetail } = delivery;
  const isPast = isPutRight(delivery) && destinations.every((each) => each.status !== 'failed');
  const areRowsPast = hasUnmatchedRows && overall?.hasUnmatchedRows === false;
  const unmatched = deliveryMessages.unmatched(unmatchedRows);
  const pastError = status === 'missed' ? 'It was missed' : error?.replace(/\.$/, '');
  const past = [
    isPast && pastError && `${pastError}.`,
    isPast && errorDetail,
    areRowsPast && unmatched,
  ].filter(Boolean);
  return (
    <>
      {past.length > 0 && (
        <Alert severity="info" role="note">
          At the time: {past.join(' ')}
        </Alert>
      )}
      <RunProblems
        run={isPast ? { ...delivery, error: null } : delivery}
        severity={status === 'failed' ? 'error' : 'warning'}
      />
      {hasUnmatchedRows && !areRowsPast && <Alert severity="warning">{unmatched}</Alert>}
    </>
  );
}
