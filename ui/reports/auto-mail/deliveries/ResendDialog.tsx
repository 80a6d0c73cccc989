import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { useNavigate } from 'react-router';
import { z } from 'zod';
import { autoMailMessages } from '../../../../contracts/auto-mail.ts';
import { type Delivery, resendDefault } from '../../../../contracts/deliveries.ts';
import { request } from '../../../api/request.ts';
import { FormDialog } from '../../../components/FormDialog.tsx';
import { CheckboxList } from '../../form/CheckboxList.tsx';
import { formatPeriod } from '../../range/period.ts';
import { OutboxNotice } from '../OutboxNotice.tsx';
import { DELIVERIES, pageOf } from './deliveries.ts';

const chosen = z.object({ recipients: z.array(z.string()).min(1, autoMailMessages.noRecipient) });

interface Props {
  delivery: Delivery;
  onClose: () => void;
}

export function ResendDialog({ delivery, onClose }: Props): ReactElement {
  const notify = useNotify();
  const navigate = useNavigate();
  const { id, reportName, recipients } = delivery;
  const choices = recipients.map(({ address, status }) => ({
    value: address,
    label: status === 'sent' ? `${address} (already has it)` : address,
  }));

  async function resend(body: z.infer<typeof chosen>): Promise<void> {
    const path = `/${DELIVERIES}/${encodeURIComponent(id)}/resend`;
    const again = await request<Delivery>('POST', path, body);
    notify('The mail is being sent again.', { type: 'success' });
    await navigate(pageOf(again));
  }

  return (
    <FormDialog
      title="Resend"
      subtitle={`${reportName}, ${formatPeriod(delivery)}`}
      submitLabel="Resend"
      schema={chosen}
      defaultValues={{ recipients: resendDefault(recipients) }}
      onSubmit={resend}
      onClose={onClose}
    >
      <Typography>
        The same rows go out again. If none are stored, the report is run for these dates as it is
        today.
      </Typography>
      <CheckboxList name="recipients" label="Send to" choices={choices} />
      <OutboxNotice />
    </FormDialog>
  );
}
