import { type ReactElement, useState } from 'react';
import { useDataProvider } from 'react-admin';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { type Delivery, runRequest } from '../../../contracts/deliveries.ts';
import { periodEndedBy } from '../../../contracts/schedule.ts';
import { ApiError } from '../../api/api-error.ts';
import { useActions } from '../../api/data-provider.ts';
import { useConfig } from '../../api/hooks.ts';
import { refreshAll } from '../../api/query-client.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { RESOURCES } from '../kinds.ts';
import { RangeInputs } from '../runs/RunInputs.tsx';
import { Facts } from '../runs/RunParts.tsx';
import { OutboxNotice } from './OutboxNotice.tsx';

const WORDS = {
  run: {
    title: 'Run Now',
    submitLabel: 'Run Now',
    success: 'Report execution started. You will receive an email notification once completed.',
    inOutbox:
      'Report execution started. No mail server is set up, so all mail stays in the outbox.',
  },
  test: {
    title: 'Send a Test to Me',
    submitLabel: 'Send Test',
    success: 'The test is on its way to you.',
    inOutbox: 'The test has started. No mail server is set up, so it goes to the outbox.',
  },
};

interface Props {
  report: AutoMailReport;
  action: keyof typeof WORDS;
  onStarted: (delivery: Delivery) => void;
  onClose: () => void;
}

/** Shows the dates and the recipients before any mail goes out, and again if the report changed. */
export function RunNowDialog({ report: opened, action, onStarted, onClose }: Props): ReactElement {
  const { sendAutoMail } = useActions();
  const { getOne } = useDataProvider();
  const { user } = useCurrentUser();
  const isOutbox = useConfig()?.mail === 'outbox';
  const [report, setReport] = useState(opened);
  const { success, inOutbox, ...words } = WORDS[action];
  const { mailTo, mailCc, mailBcc, burstColumn } = report;
  const audience: [string, string | null][] = [
    ['Mail To', mailTo.join(', ')],
    ['CC', mailCc.join(', ')],
    ['BCC', mailBcc.join(', ')],
    ['Split by Column', burstColumn],
  ];

  async function start(body: object): Promise<void> {
    const { id, version } = report;
    try {
      onStarted(await sendAutoMail(id, action, { ...body, version }));
    } catch (error) {
      if (error instanceof ApiError && error.code === 'stale_version') {
        setReport((await getOne<AutoMailReport>(RESOURCES.auto_mail, { id })).data);
        refreshAll();
      }
      throw error;
    }
  }

  return (
    <FormDialog
      {...words}
      subtitle={report.name}
      schema={runRequest}
      defaultValues={periodEndedBy(opened, new Date().toISOString())}
      onSubmit={start}
      success={isOutbox ? inOutbox : success}
      onClose={onClose}
    >
      <RangeInputs report={report} />
      <Facts facts={action === 'test' ? [['Mail To', user.email]] : audience} />
      <OutboxNotice />
    </FormDialog>
  );
}
