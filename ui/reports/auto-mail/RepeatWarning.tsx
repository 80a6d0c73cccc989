// Warns that sending by hand would give people the same period twice.
import { Alert } from '@mui/material';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useGetOne } from 'react-admin';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import type { Delivery } from '../../../contracts/deliveries.ts';
import type { Audience } from '../../../contracts/rehearsals.ts';
import { type Period, period as periodSchema } from '../../../contracts/schedule.ts';
import { isFromData } from '../../../contracts/splits.ts';
import { useActions } from '../../api/data-provider.ts';
import { pageOf } from '../../deliveries/deliveries.ts';
import { RESOURCES } from '../kinds.ts';
import { asksForDates } from './sending.ts';
import type { Confirmation } from './useConfirmation.ts';

type Repeated = Pick<Delivery, 'id' | 'status'>;

function isFor(one: Period, { startDate, endDate }: Period): boolean {
  return one.startDate === startDate && one.endDate === endDate;
}

function hasGoneOut({ status }: Repeated): boolean {
  return status === 'sent' || status === 'partial';
}

/** Listed recipients are counted once, for the usual dates, so other dates are asked about here. */
function useLatest({ report, audience }: Confirmation, dates: Period): Audience['repeats'] {
  const { countAudience } = useActions();
  const isCounted = audience && (!asksForDates(report) || isFor(audience, dates));
  const isValid = periodSchema.safeParse(dates).success && dates.startDate <= dates.endDate;
  const asks = audience && !isCounted && !isFromData(report) && isValid;
  const { data } = useQuery({
    queryKey: ['repeats', report.id, dates],
    queryFn: asks ? ({ signal }) => countAudience(report.id, dates, signal) : skipToken,
    gcTime: 0,
  });
  return (isCounted ? audience : data)?.repeats ?? null;
}

/** The report's unfinished delivery, which a later one that was sent by hand would hide. */
function useOpen(report: AutoMailReport, dates: Period): Repeated | null {
  const { data = report } = useGetOne<AutoMailReport>(
    RESOURCES.auto_mail,
    { id: report.id },
    { enabled: report.openDelivery !== null },
  );
  const open = report.openDelivery && data.openDelivery;
  return open && (!asksForDates(report) || isFor(open, dates)) ? open : null;
}

function warningOf(repeated: Repeated, report: AutoMailReport): [fact: string, effect: string] {
  const subject = asksForDates(report) ? 'A delivery for these dates' : 'A delivery of this report';
  const values = report.parameters.length > 0 ? ', if the values are the same' : '';
  if (repeated.status === 'waiting') {
    return [
      `${subject} is waiting for its condition.`,
      `Run Now does not end that wait, so the report would go out twice${values}. To send it once, choose Send Now on that delivery.`,
    ];
  }
  if (!hasGoneOut(repeated))
    return [`${subject} is under way.`, `Run Now would send it a second time${values}.`];
  return [
    `${subject} has already gone out.`,
    `Run Now also mails those who have it${values}. To reach only those who lack it, resend that delivery.`,
  ];
}

interface Props {
  confirmation: Confirmation;
  /** As they are in the form. */
  dates: Period;
}

export function RepeatWarning({ confirmation, dates: { startDate, endDate } }: Props): ReactNode {
  const { report } = confirmation;
  const latest = useLatest(confirmation, { startDate, endDate });
  const open = useOpen(report, { startDate, endDate });
  const repeated = open && open.id !== latest?.id ? open : latest;
  if (!repeated || (hasGoneOut(repeated) && !isFromData(report))) return null;
  const [fact, effect] = warningOf(repeated, report);
  return (
    <Alert severity="warning">
      <strong>{fact}</strong> {effect}{' '}
      <Link to={pageOf(repeated)} underline="always">
        View that delivery
      </Link>
    </Alert>
  );
}
