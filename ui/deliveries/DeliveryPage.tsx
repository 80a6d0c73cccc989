import Replay from '@mui/icons-material/Replay';
import SendOutlined from '@mui/icons-material/SendOutlined';
import { Alert, Button, Stack } from '@mui/material';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { Link, useGetOne } from 'react-admin';
import { useParams } from 'react-router';
import {
  type Delivery,
  deliveryMessages,
  type DeliveryRecipient,
  OUTBOX_PHRASES,
} from '../../contracts/deliveries.ts';
import { useActions } from '../api/data-provider.ts';
import { useCommand } from '../api/hooks.ts';
import { apiPath } from '../api/resources.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { formatDateTime, formatPeriod } from '../components/format.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { Loaded } from '../components/States.tsx';
import { OutboxLink } from '../reports/auto-mail/OutboxNotice.tsx';
import { StoredResult } from '../reports/results/StoredResult.tsx';
import { Downloads } from '../reports/runs/Downloads.tsx';
import { countRows } from '../reports/runs/row-counts.ts';
import { labelledValues } from '../reports/runs/run-values.ts';
import { Facts } from '../reports/runs/RunParts.tsx';
import { useDeclared } from '../reports/runs/ValuesLine.tsx';
import { DataRecipients } from './DataRecipients.tsx';
import { DELIVERIES, originOf, pageOf, refreshInterval } from './deliveries.ts';
import { DeliveryChip } from './DeliveryChip.tsx';
import { DeliveryProblems, OverallNotice } from './DeliveryProblems.tsx';
import { Destinations } from './Destinations.tsx';
import { MailProgress } from './MailProgress.tsx';
import { unmatchedAdvice } from './overall.ts';
import { Recipients, Resends, WhoHasIt } from './RecipientTables.tsx';
import { ResendDialog } from './ResendDialog.tsx';
import { UnmatchedPanel } from './UnmatchedPanel.tsx';
import { useSendNow } from './useSendNow.tsx';

type Resending = Omit<ComponentProps<typeof ResendDialog>, 'onClose'>;

/** Why nothing has gone out, where that is no failure. */
function HeldBack({ delivery }: { delivery: Delivery }): ReactNode {
  const { status, waitDeadline, isUnchanged } = delivery;
  if (isUnchanged) {
    return (
      <Alert severity="info" role="note">
        {deliveryMessages.unchanged}, so nothing was sent.
      </Alert>
    );
  }
  if (status !== 'waiting' || !waitDeadline) return null;
  return (
    <Alert severity="info" role="note">
      Nothing has gone out yet. The report waits for its condition, and is sent once that is true,
      unless it is paused. If it is still not true on {formatDateTime(waitDeadline)}, the delivery
      fails.
    </Alert>
  );
}

interface Props {
  delivery: Delivery;
  onResend: (chosen: DeliveryRecipient[]) => void;
}

function Details({ delivery, onResend }: Props): ReactElement {
  const { counts, releasedBy, hasUnmatchedRows } = delivery;
  const seesData = useCurrentUser().may('seeSplitDeliveries') && counts !== null;
  const path = apiPath(DELIVERIES, delivery.id);
  const { status, trigger, rowCount, unmatchedRows, retryAt, finishedAt, resendOf } = delivery;
  const declared = useDeclared({ kind: 'auto_mail', run: delivery });
  const original = resendOf && <Link to={pageOf({ id: resendOf })}>An earlier delivery</Link>;
  return (
    <Stack spacing={2} useFlexGap>
      {delivery.outbox && (
        <Alert severity="info" role="note">
          This mail {OUTBOX_PHRASES[delivery.outbox]}. Admins can read it in the <OutboxLink />.
        </Alert>
      )}
      <HeldBack delivery={delivery} />
      <OverallNotice delivery={delivery} />
      <Panel padded>
        <Facts
          facts={[
            ['Status', <DeliveryChip of={delivery} />],
            ['Period', formatPeriod(delivery)],
            ...labelledValues(delivery, declared),
            ['Rows', rowCount !== null && countRows(delivery)],
            ['Trigger', originOf(delivery)],
            ['Resend of', original],
            ['Due', trigger === 'schedule' && formatDateTime(delivery.scheduledFor)],
            ['Wait ended by', releasedBy],
            ['Next attempt', status === 'retrying' && retryAt && formatDateTime(retryAt)],
            ['Finished', finishedAt && formatDateTime(finishedAt)],
            ['Report version', String(delivery.reportVersion)],
          ]}
        />
      </Panel>
      <DeliveryProblems delivery={delivery} />
      {delivery.recipients.length > 0 && <Recipients delivery={delivery} />}
      {counts && <MailProgress counts={counts} hasEnded={finishedAt !== null} />}
      {seesData && <DataRecipients delivery={delivery} onResend={onResend} />}
      {seesData && hasUnmatchedRows && (
        <UnmatchedPanel
          source={DELIVERIES}
          id={delivery.id}
          rowCount={unmatchedRows ?? 0}
          note={unmatchedAdvice(delivery)}
        />
      )}
      <Destinations delivery={delivery} />
      <WhoHasIt delivery={delivery} />
      <Resends delivery={delivery} />
      {delivery.downloadUrl && <StoredResult path={path} kind="auto_mail" run={delivery} />}
    </Stack>
  );
}

export default function DeliveryPage(): ReactElement {
  const { id = '' } = useParams();
  const { planResend } = useActions();
  const query = useGetOne<Delivery>(
    DELIVERIES,
    { id },
    { refetchInterval: ({ state }) => (state.data ? refreshInterval([state.data]) : false) },
  );
  const delivery = query.data;
  const [resending, setResending] = useState<Resending>();
  const openResend = useCommand(async (asked: Omit<Resending, 'plan'>) =>
    setResending({ ...asked, plan: await planResend(asked.delivery.id) }),
  );
  const sendNow = useSendNow();

  const actions = delivery && (
    <>
      <Downloads run={delivery} variant="outlined" size="medium" />
      {delivery.canSendNow && (
        <Button
          variant="contained"
          startIcon={<SendOutlined />}
          onClick={() => sendNow.open(delivery)}
        >
          Send Now
        </Button>
      )}
      {delivery.canResend && (
        <Button
          variant="contained"
          startIcon={<Replay />}
          onClick={() => openResend.run({ delivery })}
        >
          Resend
        </Button>
      )}
    </>
  );
  return (
    <>
      <PageHeader
        title={delivery?.reportName ?? 'Delivery'}
        back={{ to: '/auto-mail/deliveries', label: 'Delivery History' }}
        actions={actions}
      />
      <Loaded query={query}>
        {(loaded) => (
          <Details
            key={loaded.id}
            delivery={loaded}
            onResend={(chosen) => openResend.run({ delivery: loaded, chosen })}
          />
        )}
      </Loaded>
      {sendNow.dialog}
      {resending && <ResendDialog {...resending} onClose={() => setResending(undefined)} />}
    </>
  );
}
