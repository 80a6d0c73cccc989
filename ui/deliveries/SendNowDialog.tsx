import { Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { useGetOne } from 'react-admin';
import type { AutoMailReport } from '../../contracts/auto-mail.ts';
import { type Delivery, sendNowRequest } from '../../contracts/deliveries.ts';
import { useActions } from '../api/data-provider.ts';
import { useConfig } from '../api/hooks.ts';
import { formatPeriod } from '../components/format.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { ViewDialog } from '../components/record-dialogs.tsx';
import { ErrorState } from '../components/States.tsx';
import { AudienceNotice } from '../reports/auto-mail/AudienceNotice.tsx';
import { OutboxNotice } from '../reports/auto-mail/OutboxNotice.tsx';
import { useConfirmation } from '../reports/auto-mail/useConfirmation.ts';
import { RESOURCES } from '../reports/kinds.ts';

const TITLE = 'Send Now';

interface Props {
  delivery: Pick<Delivery, 'id' | 'reportId' | 'startDate' | 'endDate'>;
  onClose: () => void;
}

function SendNowForm({
  delivery,
  opened,
  onClose,
}: Props & { opened: AutoMailReport }): ReactElement {
  const { id, startDate, endDate } = delivery;
  const { sendNow } = useActions();
  const isOutbox = useConfig()?.mail === 'outbox';
  const period = { startDate, endDate };
  const confirmation = useConfirmation(opened, () => period);
  return (
    <FormDialog
      title={TITLE}
      subtitle={`${confirmation.report.name}, ${formatPeriod(period)}`}
      submitLabel={TITLE}
      schema={sendNowRequest}
      defaultValues={{}}
      canSubmit={confirmation.canSend}
      onSubmit={() => confirmation.send(period, (shown) => sendNow(id, shown))}
      success={`The delivery has started.${isOutbox ? ' Its mail goes to the outbox.' : ''}`}
      onClose={onClose}
    >
      <Typography>
        This ends the wait. The report goes out with today's data for these dates, whether or not
        its condition is true.
      </Typography>
      <AudienceNotice confirmation={confirmation} />
      <OutboxNotice />
    </FormDialog>
  );
}

/** Ends the wait of a delivery, which goes out as its report is now. */
export default function SendNowDialog(props: Props): ReactNode {
  const { data, error, refetch } = useGetOne<AutoMailReport>(RESOURCES.auto_mail, {
    id: props.delivery.reportId,
  });
  if (data) return <SendNowForm {...props} opened={data} />;
  if (!error) return null;
  return (
    <ViewDialog title={TITLE} onClose={props.onClose}>
      <ErrorState error={error} onRetry={refetch} />
    </ViewDialog>
  );
}
