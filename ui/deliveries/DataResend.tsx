// A resend to recipients from the data.
import { Alert, Typography } from '@mui/material';
import { type ReactElement, useEffect } from 'react';
import { useWatch } from 'react-hook-form';
import type { Delivery, DeliveryRecipient } from '../../contracts/deliveries.ts';
import { MAX_CHOSEN_RECIPIENTS } from '../../contracts/limits.ts';
import type { Audience } from '../../contracts/rehearsals.ts';
import { resendMessages, type ResendPlan } from '../../contracts/resend.ts';
import { Facts } from '../components/Facts.tsx';
import { formatCount } from '../components/format.ts';
import { RadioInput } from '../components/RadioInput.tsx';
import { describeMails } from '../reports/auto-mail/audience-wording.ts';
import { CountNotice } from '../reports/auto-mail/AudienceNotice.tsx';
import { DestinationTicks } from './ListedResend.tsx';
import { mailsNewRows, type ResendForm, type Scope, scopesOf } from './resend-form.ts';
import { SAME_ROWS, whyDataQueried } from './resend-wording.ts';
import type { DataResendState } from './useDataResend.ts';

const NEW_QUERY =
  'It goes to those in its rows who lack their mail, such as at an address that was mended or under a key that is new.';
const JOINED_KEYS = 'If rows without a key have since joined one, its mail goes out again.';
const NEW_KEYS =
  'The report is split differently now, so people who already have this mail may get it again. After a change of the key column, everyone does.';

function whatGoesOut(plan: ResendPlan, { scope, destinationIds }: ResendForm): string {
  const { fromData, destinations } = plan;
  if (scope === 'destinations') {
    const ticked = destinations.filter(({ destinationId }) =>
      destinationIds.includes(destinationId),
    );
    const cause = ticked.find(({ queryCause }) => queryCause)?.queryCause;
    return `${cause ? whyDataQueried(cause) : SAME_ROWS} No mail is sent.`;
  }
  const cause = fromData?.queryCause ?? null;
  const isQueried = mailsNewRows(plan, scope);
  const owed = destinations.filter(({ isDefault }) => isDefault).map(({ name }) => name);
  const kept = destinations.filter(({ state }) => state === 'sent').map(({ name }) => name);
  const sentences = [
    isQueried ? whyDataQueried(cause) : SAME_ROWS,
    isQueried && cause !== 'split' && NEW_QUERY,
    cause === 'unmatched' && JOINED_KEYS,
    owed.length > 0 && `It also goes to ${owed.join(', ')}.`,
    isQueried && kept.length > 0 && `The files of new or renewed keys go to ${kept.join(', ')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function describeOwed(audience: Audience, { destinations, fromData }: ResendPlan): string {
  if (audience.recipientCount > 0) return `This sends ${describeMails(audience)}.`;
  const isLacked = destinations.some(({ state }) => state === 'owed');
  const withoutFiles = fromData?.owed
    ? 'this sends nothing, and puts that on record'
    : 'there is nothing to send';
  const effect = isLacked ? 'only files go out' : withoutFiles;
  return `No recipient in today's data lacks the mail, so ${effect}.`;
}

function whoLacksIt(owed: number | null): string {
  if (owed === null) return 'No mail of this delivery has gone out.';
  if (owed === 0) return 'Every recipient so far has the mail.';
  return `${formatCount(owed, 'recipient lacks', 'recipients lack')} the mail.`;
}

interface Props {
  delivery: Delivery;
  plan: ResendPlan;
  state: DataResendState;
  onScope: (scope: Scope) => void;
}

export function DataResend({ delivery, plan, state, onScope }: Props): ReactElement {
  const form = useWatch() as ResendForm;
  useEffect(() => onScope(form.scope), [form.scope, onScope]);
  const isQueried = mailsNewRows(plan, form.scope);
  const isSplitAnew = plan.fromData?.queryCause === 'split' || !delivery.fromData;
  const labels: Record<Scope, string> = {
    owed: 'Send it to those who lack it',
    query: 'Run the query again',
    destinations: 'Send to destinations only',
  };
  // What was chosen stays on offer if the plan has changed, so that it is never out of sight.
  const offered = [...new Set([...scopesOf(plan), form.scope])];
  return (
    <>
      {offered.length > 1 && (
        <RadioInput
          source="scope"
          label="What to Do"
          row={false}
          choices={offered.map((id) => ({ id, name: labels[id] }))}
        />
      )}
      {form.scope === 'destinations' && <DestinationTicks plan={plan} />}
      {!isQueried && (
        <Typography sx={{ fontWeight: 600 }}>{whoLacksIt(plan.fromData?.owed ?? null)}</Typography>
      )}
      <Typography role="status">{whatGoesOut(plan, form)}</Typography>
      {isQueried && isSplitAnew && <Alert severity="warning">{NEW_KEYS}</Alert>}
      {isQueried && !state.isPaused && (
        <CountNotice
          counting={state}
          isNeeded
          describe={(audience) => describeOwed(audience, plan)}
        />
      )}
    </>
  );
}

interface ChosenProps {
  plan: ResendPlan;
  chosen: DeliveryRecipient[];
}

function noteOn({ address, key, status, outbox, reachedOtherwise }: DeliveryRecipient): string {
  const hasIt = reachedOtherwise || (status === 'sent' && !outbox);
  const isOwnKey = key?.toLowerCase() === address.toLowerCase();
  return [!isOwnKey && key, hasIt && 'already has it'].filter(Boolean).join(', ');
}

/** Why these recipients cannot be sent their mail again. */
export function refusalOf({ plan, chosen }: ChosenProps): string | null {
  if (!plan.fromData?.canChoose) return resendMessages.chosenNeedRows;
  return chosen.length > MAX_CHOSEN_RECIPIENTS ? resendMessages.tooManyChosen : null;
}

export function ChosenResend({ plan, chosen }: ChosenProps): ReactElement {
  const refusal = refusalOf({ plan, chosen });
  if (refusal) return <Alert severity="warning">{refusal}</Alert>;
  return (
    <>
      <Typography>
        The stored rows go out again to {formatCount(chosen.length, 'recipient')}, at the stored
        address, even if the data has been corrected since. To reach a corrected address, choose
        Resend at the top of the page.
      </Typography>
      <Facts
        facts={chosen.map((each) => [each.address, noteOn(each)])}
        sx={{ '& dt': { overflowWrap: 'anywhere' }, '& dd': { m: 0, color: 'text.secondary' } }}
      />
    </>
  );
}
