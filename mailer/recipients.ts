import type { Mail, RecipientOutcome } from '../adapters/mail/port.ts';
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import type { Outcome } from '../contracts/deliveries.ts';
import { type DeliveryState, isPending } from '../domain/delivery-state.ts';

const STATUS_OF = { accepted: 'sent', deferred: 'retrying', refused: 'failed' } as const;

export function recipientOf({ address, status, error }: RecipientOutcome): Outcome {
  return { address, status: STATUS_OF[status], error: error ?? null };
}

/** Those who still wait for the mail: all of them, or only `own` if the report is split. */
export function waiting({ recipients }: DeliveryState, own: string | null = null): string[] {
  const addresses = recipients.filter(isPending).map(({ address }) => address);
  return own === null ? addresses : addresses.filter((address) => address === own);
}

/** A blind copy is in neither header, and a split report's or a test's mail names only its reader. */
export function headersOf(
  delivery: DeliveryState,
  { mailTo, mailCc }: AutoMailDefinition,
  own: string | null,
): Pick<Mail, 'to' | 'cc'> {
  if (own !== null) return { to: [own] };
  const meant = delivery.recipients
    .filter(({ status }) => status !== 'skipped')
    .map(({ address }) => address);
  if (delivery.trigger === 'test') return { to: meant };
  return {
    to: mailTo.filter((address) => meant.includes(address)),
    cc: mailCc.filter((address) => meant.includes(address)),
  };
}
