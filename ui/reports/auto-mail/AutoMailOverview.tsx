import MailOutlined from '@mui/icons-material/MailOutlined';
import { type ReactElement, useState } from 'react';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { DeleteDialog } from '../cards/DeleteDialog.tsx';
import { ReportCards } from '../cards/ReportCards.tsx';
import { copyOf } from '../form/definition.ts';
import { VersionsDialog } from '../versions/VersionsDialog.tsx';
import { AutoMailCard, type AutoMailDialogName } from './AutoMailCard.tsx';
import { AutoMailDialog } from './AutoMailDialog.tsx';
import { isUnderWay } from './deliveries/deliveries.ts';
import { RunNowDialog } from './RunNowDialog.tsx';

const kind = 'auto_mail';

export function AutoMailOverview(): ReactElement {
  const [open, setOpen] = useState<{ dialog: AutoMailDialogName; report: AutoMailReport }>();
  const onClose = (): void => setOpen(undefined);

  function dialogsFor(report: AutoMailReport): Record<AutoMailDialogName, ReactElement> {
    return {
      run: <RunNowDialog action="run" report={report} onClose={onClose} />,
      test: <RunNowDialog action="test" report={report} onClose={onClose} />,
      edit: <AutoMailDialog initial={report} editing={report} onClose={onClose} />,
      duplicate: <AutoMailDialog initial={copyOf(report)} onClose={onClose} />,
      delete: <DeleteDialog kind={kind} report={report} onClose={onClose} />,
      versions: <VersionsDialog kind={kind} report={report} onClose={onClose} />,
    };
  }

  return (
    <>
      <ReportCards<AutoMailReport>
        kind={kind}
        icon={<MailOutlined />}
        invitation="Create a report to have a query's rows mailed every day, week, month or quarter."
        isBusy={({ lastStatus }) => isUnderWay(lastStatus)}
      >
        {(report) => (
          <AutoMailCard report={report} onOpen={(dialog) => setOpen({ dialog, report })} />
        )}
      </ReportCards>
      {open && dialogsFor(open.report)[open.dialog]}
    </>
  );
}
