// What the resend dialog holds, and how that becomes a request.
import type { z } from 'zod';
import { autoMailMessages } from '../../contracts/auto-mail.ts';
import { type ResendPlan, type ResendRequest, resendRequest } from '../../contracts/resend.ts';

/** For recipients from the data: those who lack the mail, the same after a new query, or no mail. */
export type Scope = 'owed' | 'query' | 'destinations';

export interface ResendForm {
  recipients: string[];
  destinationIds: string[];
  scope: Scope;
}

/** Those that make sense for this plan, the likeliest first. */
export function scopesOf({ fromData, destinations }: ResendPlan): Scope[] {
  const hasOwed = fromData?.queryCause === null && Boolean(fromData.owed);
  const scopes: Scope[] = hasOwed ? ['owed', 'query'] : ['query'];
  if (destinations.length === 0) return scopes;
  const onlyTheyLackIt = fromData?.owed === 0 && destinations.some(({ state }) => state === 'owed');
  return onlyTheyLackIt ? ['destinations', ...scopes] : [...scopes, 'destinations'];
}

/** Whether mails go to those in a new query's rows, whom the plan cannot count. */
export function mailsNewRows({ fromData }: ResendPlan, scope: Scope): boolean {
  if (!fromData || scope === 'destinations') return false;
  return scope === 'query' || fromData.queryCause !== null;
}

export function suggestedBy(plan: ResendPlan): ResendForm {
  const { recipients, destinations } = plan;
  return {
    recipients: recipients.filter(({ isSuggested }) => isSuggested).map(({ address }) => address),
    destinationIds: destinations
      .filter(({ isDefault }) => isDefault)
      .map(({ destinationId }) => destinationId),
    scope: scopesOf(plan)[0] ?? 'query',
  };
}

/** A tick does not outlive its line, when the report has lost that line meanwhile. */
export function requestOf(plan: ResendPlan, form: ResendForm): ResendRequest {
  const destinationIds = plan.destinations
    .map(({ destinationId }) => destinationId)
    .filter((id) => form.destinationIds.includes(id));
  if (plan.fromData) {
    if (form.scope === 'destinations') return { destinationIds };
    return { queryAgain: form.scope === 'query' };
  }
  const recipients = plan.recipients
    .map(({ address }) => address)
    .filter((address) => form.recipients.includes(address));
  return { recipients: recipients.length > 0 ? recipients : undefined, destinationIds };
}

/** Refuses a choice of nothing, at the list that it was made in. */
export function schemaFor(plan: ResendPlan): z.ZodType<ResendRequest> {
  const listsAddresses = plan.recipients.length > 0;
  return resendRequest.refine(
    ({ recipients, destinationIds }) => recipients !== undefined || destinationIds?.length !== 0,
    {
      path: [listsAddresses ? 'recipients' : 'destinationIds'],
      error: listsAddresses ? autoMailMessages.noRecipient : 'Choose a destination',
    },
  );
}
