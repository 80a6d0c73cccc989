import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { type Delivery, runRequest } from '../../../contracts/deliveries.ts';
import { periodEndedBy } from '../../../contracts/schedule.ts';
import { request } from '../../api/request.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { Facts } from '../Facts.tsx';
import { RESOURCES } from '../kinds.ts';
import { RangeInputs } from '../range/RangeInputs.tsx';
import { OutboxNotice } from './OutboxNotice.tsx';

const WORDS = {
  run: {
    title: 'Run Now',
    submitLabel: 'Run Now',
    success: 'Report execution started. You will receive an email notification once completed.',
  },
  test: {
    title: 'Send a Test to Me',
    submitLabel: 'Send Test',
    success: 'The test is on its way to you.',
  },
};

interface Props {
  report: AutoMailReport;
  action: keyof typeof WORDS;
  onStarted: (delivery: Delivery) => void;
  onClose: () => void;
}

/** Shows the dates and the recipients before any mail goes out. */
export function RunNowDialog({ report, action, onStarted, onClose }: Props): ReactElement {
  const notify = useNotify();
  const { user } = useCurrentUser();
  const { success, ...words } = WORDS[action];
  const { mailTo, mailCc, mailBcc, burstColumn } = report;
  const audience: [string, string | null][] = [
    ['Mail To', mailTo.join(', ')],
    ['CC', mailCc.join(', ')],
    ['BCC', mailBcc.join(', ')],
    ['Split by Column', burstColumn],
  ];
  return (
    <FormDialog
      {...words}
      subtitle={report.name}
      schema={runRequest}
      defaultValues={periodEndedBy(report, new Date().toISOString())}
      onSubmit={async (body) => {
        onStarted(await request('POST', `/${RESOURCES.auto_mail}/${report.id}/${action}`, body));
        notify(success, { type: 'success' });
      }}
      onClose={onClose}
    >
      <RangeInputs timeZone={report.timeZone} />
      <Facts facts={action === 'test' ? [['Mail To', user.email]] : audience} />
      <OutboxNotice />
    </FormDialog>
  );
}
