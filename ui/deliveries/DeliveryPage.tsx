import Replay from '@mui/icons-material/Replay';
import { Alert, Button, Stack } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { Link, useGetOne } from 'react-admin';
import { useParams } from 'react-router';
import { type Delivery, deliveryMessages, OUTBOX_PHRASES } from '../../contracts/deliveries.ts';
import type { ResendPlan } from '../../contracts/resend.ts';
import { useActions } from '../api/data-provider.ts';
import { useCommand } from '../api/hooks.ts';
import { apiPath } from '../api/resources.ts';
import { formatDateTime, formatPeriod } from '../components/format.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { Loaded } from '../components/States.tsx';
import { OutboxLink } from '../reports/auto-mail/OutboxNotice.tsx';
import { StoredResult } from '../reports/results/StoredResult.tsx';
import { Downloads } from '../reports/runs/Downloads.tsx';
import { countRows } from '../reports/runs/row-counts.ts';
import { labelledValues } from '../reports/runs/run-values.ts';
import { Facts, RunProblems } from '../reports/runs/RunParts.tsx';
import { useDeclared } from '../reports/runs/ValuesLine.tsx';
import { DELIVERIES, originOf, pageOf, refreshInterval } from './deliveries.ts';
import { DeliveryChip } from './DeliveryChip.tsx';
import { Recipients, Resends, WhoHasIt } from './RecipientTables.tsx';
import { ResendDialog } from './ResendDialog.tsx';

function Details({ delivery }: { delivery: Delivery }): ReactElement {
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
            ['Next attempt', status === 'retrying' && retryAt && formatDateTime(retryAt)],
            ['Finished', finishedAt && formatDateTime(finishedAt)],
            ['Report version', String(delivery.reportVersion)],
          ]}
        />
      </Panel>
      <RunProblems run={delivery} severity={status === 'failed' ? 'error' : 'warning'} />
      {delivery.hasUnmatchedRows && (
        <Alert severity="warning">{deliveryMessages.unmatched(unmatchedRows)}</Alert>
      )}
      {delivery.recipients.length > 0 && <Recipients delivery={delivery} />}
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
  const [resending, setResending] = useState<{ delivery: Delivery; plan: ResendPlan }>();
  const openResend = useCommand(async (shown: Delivery) =>
    setResending({ delivery: shown, plan: await planResend(shown.id) }),
  );

  const actions = delivery && (
    <>
      <Downloads run={delivery} variant="outlined" size="medium" />
      {delivery.canResend && (
        <Button variant="contained" startIcon={<Replay />} onClick={() => openResend.run(delivery)}>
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
      <Loaded query={query}>{(loaded) => <Details delivery={loaded} />}</Loaded>
      {resending && <ResendDialog {...resending} onClose={() => setResending(undefined)} />}
    </>
  );
}
