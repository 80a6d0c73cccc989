import { Alert } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useNavigate } from 'react-router';
import type { Delivery, DeliveryRecipient } from '../../contracts/deliveries.ts';
import { CHANGED_SINCE_CHECK } from '../../contracts/errors.ts';
import type { ResendPlan, ResendRequest } from '../../contracts/resend.ts';
import { ApiError } from '../api/api-error.ts';
import { useActions } from '../api/data-provider.ts';
import { useConfig } from '../api/hooks.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { OutboxNotice } from '../reports/auto-mail/OutboxNotice.tsx';
import { describeRun } from '../reports/runs/run-values.ts';
import { useDeclared } from '../reports/runs/ValuesLine.tsx';
import { ChosenResend, DataResend, refusalOf } from './DataResend.tsx';
import { pageOf } from './deliveries.ts';
import { ListedResend } from './ListedResend.tsx';
import { mailsNewRows, requestOf, type ResendForm, schemaFor, suggestedBy } from './resend-form.ts';
import { useDataResend } from './useDataResend.ts';

const VALUE_LENGTH = 40;
const PAUSED = 'The report is paused. Activate it before you resend.';
const NOT_READY = 'This cannot be sent yet. See the notice above.';

interface Props {
  delivery: Delivery;
  /** As it was when the dialog opened. */
  plan: ResendPlan;
  /** Recipients from the data who were ticked in the delivery's list. */
  chosen?: DeliveryRecipient[];
  onClose: () => void;
}

export function ResendDialog({ delivery, plan: opened, chosen, onClose }: Props): ReactElement {
  const actions = useActions();
  const navigate = useNavigate();
  const declared = useDeclared({ kind: 'auto_mail', run: delivery });
  const isOutbox = useConfig()?.mail === 'outbox';
  const [plan, setPlan] = useState(opened);
  const [scope, setScope] = useState(suggestedBy(opened).scope);
  const state = useDataResend(delivery, plan, !chosen && mailsNewRows(plan, scope));
  const canSend = state.canSend && !(chosen && refusalOf({ plan, chosen }));

  function choices(): ReactElement {
    if (chosen) return <ChosenResend plan={plan} chosen={chosen} />;
    if (!plan.fromData) return <ListedResend plan={plan} />;
    return <DataResend {...{ delivery, plan, state }} onScope={setScope} />;
  }

  async function resend(body: ResendRequest): Promise<void> {
    if (!canSend) throw new Error(NOT_READY);
    const shown = { confirm: plan.confirm, counted: state.audience?.confirm };
    try {
      const again = await actions.resend(delivery.id, { ...body, ...shown });
      void navigate(pageOf(again), { state: { keepsInput: true } });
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
      schema={schemaFor(plan)}
      defaultValues={suggestedBy(opened)}
      toInput={(form: ResendForm) =>
        chosen ? { recipientIds: chosen.map(({ id }) => id) } : requestOf(plan, form)
      }
      canSubmit={canSend}
      onSubmit={resend}
      success={`The resend has started.${isOutbox ? ' It goes to the outbox.' : ''}`}
      onClose={onClose}
    >
      {state.isPaused && <Alert severity="warning">{PAUSED}</Alert>}
      {choices()}
      <OutboxNotice />
    </FormDialog>
  );
}
