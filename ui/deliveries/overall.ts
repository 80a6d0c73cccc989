// What has become of a delivery to recipients from the data, over its resends and later runs.
import type { Delivery } from '../../contracts/deliveries.ts';

function leftSomeoneOut({ counts, status }: Delivery): boolean {
  return counts ? counts.failed > 0 : status === 'failed' || status === 'missed';
}

/** Whether the figures of `overall` come from something that was started after this delivery. */
export function isFollowedUp(delivery: Delivery): boolean {
  const { id, overall, resends, resendOf, counts, hasUnmatchedRows, finishedAt } = delivery;
  if (!overall || !finishedAt) return false;
  if (resends.length > 0) return true;
  if (resendOf === null) return overall.deliveryId !== id;
  // A resend does not list its siblings, but only a later one can have mended what it left.
  const areMailsMended = Boolean(counts?.failed) && overall.owed === 0;
  return areMailsMended || (hasUnmatchedRows && !overall.hasUnmatchedRows);
}

/** It left someone without their mail, and nobody is by now. This tells nothing of destinations. */
export function isPutRight(delivery: Delivery): boolean {
  const { overall, hasUnmatchedRows } = delivery;
  const isSettled = overall?.owed === 0 && !overall.hasUnmatchedRows;
  return isSettled && isFollowedUp(delivery) && (leftSomeoneOut(delivery) || hasUnmatchedRows);
}

/** What there is to do about its unmatched rows, which a newer query may have dealt with. */
export function unmatchedAdvice(delivery: Delivery): string | undefined {
  const { id, overall, canResend } = delivery;
  if (overall && !overall.hasUnmatchedRows) return 'As they were then. The newest rows have none.';
  if (overall && overall.deliveryId !== id && isFollowedUp(delivery))
    return 'As they were then. The delivery with the newest rows lists those that are left.';
  return canResend ? 'Mend the data, then choose Resend.' : undefined;
}
