import MailOutlined from '@mui/icons-material/MailOutlined';
import { type ReactElement, useState } from 'react';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import type { Delivery } from '../../../contracts/deliveries.ts';
import { DeleteDialog } from '../cards/DeleteDialog.tsx';
import { ReportCards } from '../cards/ReportCards.tsx';
import { copyOf } from '../form/definition.ts';
import { useWatchedRuns } from '../useWatchedRuns.ts';
import { VersionsDialog } from '../versions/VersionsDialog.tsx';
import { AutoMailCard, type AutoMailDialogName } from './AutoMailCard.tsx';
import { AutoMailDialog } from './AutoMailDialog.tsx';
import { AutoMailFrame } from './AutoMailFrame.tsx';
import { DELIVERIES } from '../../deliveries/deliveries.ts';
import { DeliveryOutcome } from '../../deliveries/DeliveryOutcome.tsx';
import { RunNowDialog } from './RunNowDialog.tsx';

const kind = 'auto_mail';

export default function AutoMailList(): ReactElement {
  const [open, setOpen] = useState<{ dialog: AutoMailDialogName; report: AutoMailReport }>();
  const runs = useWatchedRuns<Delivery>(DELIVERIES);
  const onClose = (): void => setOpen(undefined);

  function dialogsFor(report: AutoMailReport): Record<AutoMailDialogName, ReactElement> {
    return {
      run: <RunNowDialog action="run" report={report} onStarted={runs.watch} onClose={onClose} />,
      test: <RunNowDialog action="test" report={report} onStarted={runs.watch} onClose={onClose} />,
      edit: <AutoMailDialog initial={report} editing={report} onClose={onClose} />,
      duplicate: <AutoMailDialog initial={copyOf(report)} onClose={onClose} />,
      delete: <DeleteDialog kind={kind} report={report} onClose={onClose} />,
      versions: <VersionsDialog kind={kind} report={report} onClose={onClose} />,
    };
  }

  return (
    <AutoMailFrame>
      {runs.ended.map((delivery) => (
        <DeliveryOutcome
          key={delivery.id}
          delivery={delivery}
          onClose={() => runs.forget(delivery)}
        />
      ))}
      <ReportCards<AutoMailReport>
        icon={<MailOutlined />}
        invitation="Create a report to have a query's rows mailed every day, week, month or quarter."
      >
        {(report) => (
          <AutoMailCard report={report} onOpen={(dialog) => setOpen({ dialog, report })} />
        )}
      </ReportCards>
      {open && dialogsFor(open.report)[open.dialog]}
    </AutoMailFrame>
  );
}
