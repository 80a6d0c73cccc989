// A resend to addresses that are on the report, and to its destinations.
import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { CheckboxGroupInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import type { ResendPlan } from '../../contracts/resend.ts';
import type { ResendForm } from './resend-form.ts';
import { destinationChoices, recipientChoices, SAME_ROWS, whyQueried } from './resend-wording.ts';

function whatGoesOut(plan: ResendPlan, { recipients, destinationIds }: ResendForm): string {
  const ticked = [
    ...plan.recipients.filter(({ address }) => recipients.includes(address)),
    ...plan.destinations.filter(({ destinationId }) => destinationIds.includes(destinationId)),
  ];
  if (ticked.length === 0) return 'Choose who gets it.';
  const cause = ticked.find(({ queryCause }) => queryCause)?.queryCause;
  if (!cause) return SAME_ROWS;
  const rows = plan.burstColumn ? 'only their own rows' : 'all its rows';
  return `${whyQueried(cause)} Each recipient gets ${rows}.`;
}

export function DestinationTicks({ plan }: { plan: ResendPlan }): ReactElement {
  const choices = destinationChoices(plan);
  return (
    <CheckboxGroupInput
      source="destinationIds"
      label="Destinations"
      choices={choices}
      row={false}
    />
  );
}

export function ListedResend({ plan }: { plan: ResendPlan }): ReactElement {
  const form = useWatch() as ResendForm;
  const choices = recipientChoices(plan);
  return (
    <>
      <Typography role="status">{whatGoesOut(plan, form)}</Typography>
      {choices.length > 0 && (
        <CheckboxGroupInput source="recipients" label="Send to" choices={choices} row={false} />
      )}
      {plan.destinations.length > 0 && <DestinationTicks plan={plan} />}
    </>
  );
}
