import { Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { CheckboxGroupInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { useNavigate } from 'react-router';
import { z } from 'zod';
import { autoMailMessages } from '../../contracts/auto-mail.ts';
import type { Delivery } from '../../contracts/deliveries.ts';
import { CHANGED_SINCE_CHECK } from '../../contracts/errors.ts';
import type { QueryCause, ResendPlan } from '../../contracts/resend.ts';
import { ApiError } from '../api/api-error.ts';
import { useActions } from '../api/data-provider.ts';
import { useConfig } from '../api/hooks.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { OutboxNotice } from '../reports/auto-mail/OutboxNotice.tsx';
import { describeRun } from '../reports/runs/run-values.ts';
import { useDeclared } from '../reports/runs/ValuesLine.tsx';
import { pageOf } from './deliveries.ts';

const chosen = z.object({ recipients: z.array(z.string()).min(1, autoMailMessages.noRecipient) });
type Chosen = z.infer<typeof chosen>;
type Candidate = ResendPlan['recipients'][number];

const VALUE_LENGTH = 40;

const NOTES: Partial<Record<Candidate['state'], string>> = {
  sent: 'already has it',
  outbox: 'kept in the outbox',
  under_way: 'a resend is under way',
  no_rows: 'had no rows',
  maybe_owed: 'may replace an address that did not get it',
};

const CAUSES: Record<QueryCause, string> = {
  not_stored: 'No rows are stored',
  empty: 'There was a recipient without rows',
  split: 'The split of the report has changed since',
  new_address: 'The stored rows were not split for every address chosen',
  unmatched: 'Some of the stored rows matched no recipient',
  query_changed: 'The query has changed since, and a new recipient does not get the old rows',
};

function labelOf({ address, state, isNew }: Candidate): string {
  const note = [isNew && 'new on the report', NOTES[state]].filter(Boolean).join(', ');
  return note ? `${address} (${note})` : address;
}

function WhatGoesOut({ plan }: { plan: ResendPlan }): ReactElement {
  const ticked = useWatch<Chosen, 'recipients'>({ name: 'recipients' });
  const cause = plan.recipients.find(
    ({ address, queryCause }) => queryCause && ticked.includes(address),
  )?.queryCause;
  if (ticked.length === 0) return <Typography role="status">Choose who gets it.</Typography>;
  if (!cause) return <Typography role="status">The same rows go out again.</Typography>;
  return (
    <Typography role="status">
      {CAUSES[cause]}, so the report is run for these dates as it is today.{' '}
      {plan.burstColumn
        ? 'Each recipient gets only their own rows.'
        : 'Each recipient gets all its rows.'}
    </Typography>
  );
}

interface Props {
  delivery: Delivery;
  /** As it was when the dialog opened. */
  plan: ResendPlan;
  onClose: () => void;
}

export function ResendDialog({ delivery, plan: opened, onClose }: Props): ReactElement {
  const actions = useActions();
  const navigate = useNavigate();
  const declared = useDeclared({ kind: 'auto_mail', run: delivery });
  const isOutbox = useConfig()?.mail === 'outbox';
  const [plan, setPlan] = useState(opened);
  const choices = plan.recipients.map((each) => ({ id: each.address, name: labelOf(each) }));
  const suggested = opened.recipients.filter(({ isSuggested }) => isSuggested);

  /** A tick does not outlive its line, when the report has lost that address meanwhile. */
  function stillListed({ recipients }: Chosen): Chosen {
    return { recipients: choices.map(({ id }) => id).filter((id) => recipients.includes(id)) };
  }

  async function resend(body: Chosen): Promise<void> {
    try {
      const again = await actions.resend(delivery.id, { ...body, confirm: plan.confirm });
      void navigate(pageOf(again));
    } catch (error) {
      if (error instanceof ApiError && error.code === CHANGED_SINCE_CHECK) {
        setPlan(await actions.planResend(delivery.id));
      }
      throw error;
    }
  }

  return (
    <FormDialog
      title="Resend"
      subtitle={`${delivery.reportName}, ${describeRun(delivery, declared, VALUE_LENGTH)}`}
      submitLabel="Resend"
      schema={chosen}
      defaultValues={{ recipients: suggested.map(({ address }) => address) }}
      toInput={stillListed}
      onSubmit={resend}
      success={`The resend has started.${isOutbox ? ' It goes to the outbox.' : ''}`}
      onClose={onClose}
    >
      <WhatGoesOut plan={plan} />
      <CheckboxGroupInput source="recipients" label="Send to" choices={choices} row={false} />
      <OutboxNotice />
    </FormDialog>
  );
}
