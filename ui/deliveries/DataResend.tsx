// A resend to recipients from the data.
import { Alert, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { useWatch } from 'react-hook-form';
import type { DeliveryRecipient } from '../../contracts/deliveries.ts';
import { resendMessages, type ResendPlan } from '../../contracts/resend.ts';
import { Facts } from '../components/Facts.tsx';
import { formatCount } from '../components/format.ts';
import { RadioInput } from '../components/RadioInput.tsx';
import { DestinationTicks } from './ListedResend.tsx';
import { type ResendForm, type Scope, scopesOf } from './resend-form.ts';
import { SAME_ROWS, whyQueried } from './resend-wording.ts';

const NEW_QUERY =
  'Everyone in its rows who lacks the mail gets theirs, such as at an address that was mended. Nobody who has it gets it again.';

function whatGoesOut(plan: ResendPlan, { scope, destinationIds }: ResendForm): string {
  const { fromData, destinations } = plan;
  if (scope === 'destinations') {
    const ticked = destinations.filter(({ destinationId }) =>
      destinationIds.includes(destinationId),
    );
    const cause = ticked.find(({ queryCause }) => queryCause)?.queryCause;
    return `${cause ? whyQueried(cause) : SAME_ROWS} No mail is sent.`;
  }
  const cause = fromData?.queryCause;
  const query = cause ? whyQueried(cause) : 'The report is run for these dates as it is today.';
  const isQueried = scope === 'query' || Boolean(cause);
  const owed = destinations.filter(({ isDefault }) => isDefault).map(({ name }) => name);
  const kept = destinations.filter(({ state }) => state === 'sent').map(({ name }) => name);
  const sentences = [
    isQueried ? `${query} ${NEW_QUERY}` : SAME_ROWS,
    owed.length > 0 && `It also goes to ${owed.join(', ')}.`,
    isQueried && kept.length > 0 && `The files of the new mails go to ${kept.join(', ')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function whoLacksIt(owed: number | null): string {
  if (owed === null) return 'No mail of this delivery has gone out.';
  if (owed === 0) return 'Every recipient so far has the mail.';
  return `${formatCount(owed, 'recipient lacks', 'recipients lack')} the mail.`;
}

export function DataResend({ plan }: { plan: ResendPlan }): ReactElement {
  const form = useWatch() as ResendForm;
  const labels: Record<Scope, string> = {
    owed: 'Send it to those who lack it',
    query: 'Run the query again',
    destinations: 'Send to destinations only',
  };
  // What was chosen stays on offer if the plan has changed, so that it is never out of sight.
  const offered = [...new Set([...scopesOf(plan), form.scope])];
  return (
    <>
      <Typography sx={{ fontWeight: 600 }}>{whoLacksIt(plan.fromData?.owed ?? null)}</Typography>
      {offered.length > 1 && (
        <RadioInput
          source="scope"
          label="What to Do"
          row={false}
          choices={offered.map((id) => ({ id, name: labels[id] }))}
        />
      )}
      {form.scope === 'destinations' && <DestinationTicks plan={plan} />}
      <Typography role="status">{whatGoesOut(plan, form)}</Typography>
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

export function ChosenResend({ plan, chosen }: ChosenProps): ReactElement {
  if (!plan.fromData?.canChoose) {
    return <Alert severity="warning">{resendMessages.chosenNeedRows}</Alert>;
  }
  return (
    <>
      <Typography>
        The same rows go out again, to {formatCount(chosen.length, 'recipient')}.
      </Typography>
      <Facts
        facts={chosen.map((each) => [each.address, noteOn(each)])}
        sx={{ '& dt': { overflowWrap: 'anywhere' }, '& dd': { m: 0, color: 'text.secondary' } }}
      />
    </>
  );
}
