import { type ReactElement, useState } from 'react';
import { useDataProvider } from 'react-admin';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { withRangeRule } from '../../../contracts/date-range.ts';
import { type Delivery, runRequest } from '../../../contracts/deliveries.ts';
import { usesDates } from '../../../contracts/reports.ts';
import { periodEndedBy } from '../../../contracts/schedule.ts';
import { variablesIn } from '../../../contracts/templates.ts';
import { ApiError } from '../../api/api-error.ts';
import { useActions } from '../../api/data-provider.ts';
import { useConfig } from '../../api/hooks.ts';
import { refreshAll } from '../../api/query-client.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { RESOURCES } from '../kinds.ts';
import { useSavedChoices } from '../runs/ChoiceInput.tsx';
import { defaultsOf, type Values } from '../runs/run-form.ts';
import { RangeInputs, ValueGrid } from '../runs/RunInputs.tsx';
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

const DATE_VARIABLES = ['period', 'start_date', 'end_date'];

/** Whether the dates make a difference to the rows, the mail or the name of its files. */
function asksForDates(report: AutoMailReport): boolean {
  const variables = [report.mailSubject, report.mailBody, report.fileName ?? ''].flatMap(
    variablesIn,
  );
  return usesDates(report) || variables.some((name) => DATE_VARIABLES.includes(name));
}

/** The form's values, for the report as it is now. Its parameters may have changed meanwhile. */
function requestOf(report: AutoMailReport, form: { parameters: Values }): object {
  const given = report.parameters.map(({ name }) => [name, form.parameters[name] ?? null]);
  return { ...(asksForDates(report) && form), parameters: Object.fromEntries(given) };
}

interface Props {
  report: AutoMailReport;
  action: keyof typeof WORDS;
  onStarted: (delivery: Delivery) => void;
  onClose: () => void;
}

/** Shows the dates, the values and the recipients before any mail goes out, and again if the report changed. */
export function RunNowDialog({ report: opened, action, onStarted, onClose }: Props): ReactElement {
  const { sendAutoMail } = useActions();
  const { getOne } = useDataProvider();
  const { user } = useCurrentUser();
  const isOutbox = useConfig()?.mail === 'outbox';
  const [report, setReport] = useState(opened);
  const choices = useSavedChoices('auto_mail', report);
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
      schema={withRangeRule(runRequest, report)}
      defaultValues={{
        ...periodEndedBy(opened, new Date().toISOString()),
        parameters: defaultsOf(opened),
      }}
      toInput={(form: { parameters: Values }) => requestOf(report, form)}
      onSubmit={start}
      success={isOutbox ? inOutbox : success}
      onClose={onClose}
    >
      {asksForDates(report) && <RangeInputs report={report} />}
      <ValueGrid choices={choices} />
      <Facts facts={action === 'test' ? [['Mail To', user.email]] : audience} />
      <OutboxNotice />
    </FormDialog>
  );
}
