// What must be known before a resend to recipients from the data may start.
import { useQuery } from '@tanstack/react-query';
import { useGetOne } from 'react-admin';
import type { AutoMailReport } from '../../contracts/auto-mail.ts';
import type { Delivery } from '../../contracts/deliveries.ts';
import type { ResendPlan } from '../../contracts/resend.ts';
import { useActions } from '../api/data-provider.ts';
import type { Counting } from '../reports/auto-mail/useConfirmation.ts';
import { RESOURCES } from '../reports/kinds.ts';

export interface DataResendState extends Counting {
  isPaused: boolean;
  canSend: boolean;
}

/** `mailsNewRows`: the resend runs the query and mails whoever then lacks the mail, so they are counted. */
export function useDataResend(
  { id, reportId }: Delivery,
  plan: ResendPlan,
  mailsNewRows: boolean,
): DataResendState {
  const { countOwed } = useActions();
  const fromData = plan.fromData !== null;
  const report = useGetOne<AutoMailReport>(
    RESOURCES.auto_mail,
    { id: reportId },
    { enabled: fromData },
  );
  const isPaused = fromData && report.data?.isActive === false;
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['owed', id, plan.confirm],
    queryFn: ({ signal }) => countOwed(id, signal),
    enabled: mailsNewRows && !report.isPending && !isPaused,
    // Reloading the screen must neither run the query, nor change what is about to be confirmed.
    staleTime: 'static',
    gcTime: 0,
  });
  const audience = mailsNewRows && !isFetching && !error ? data : undefined;
  const isLackedElsewhere = plan.destinations.some(({ state }) => state === 'owed');
  // Whoever lacked the mail may have left the data. A resend to nobody then settles the failure.
  const isOwed = isLackedElsewhere || Boolean(plan.fromData?.owed);
  const hasEffect = audience !== undefined && (audience.recipientCount > 0 || isOwed);
  return {
    audience,
    error,
    isCounting: isFetching || (!data && !error),
    count: () => void refetch(),
    isPaused,
    canSend: !isPaused && (!mailsNewRows || hasEffect),
  };
}
