import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { useWatch } from 'react-hook-form';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { withRangeRule } from '../../../contracts/date-range.ts';
import { type Delivery, runRequest } from '../../../contracts/deliveries.ts';
import { isFromData } from '../../../contracts/splits.ts';
import { useActions } from '../../api/data-provider.ts';
import { useConfig } from '../../api/hooks.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { Facts } from '../runs/RunParts.tsx';
import { AudienceNotice } from './AudienceNotice.tsx';
import { OutboxNotice } from './OutboxNotice.tsx';
import { RepeatWarning } from './RepeatWarning.tsx';
import { requestOf, type SendingForm, useSendingDefaults } from './sending.ts';
import { SendingInputs } from './SendingInputs.tsx';
import { useConfirmation } from './useConfirmation.ts';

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

/** Tells the dialog around the form what the form holds. */
function Watcher({ onChange }: { onChange: (form: SendingForm) => void }): null {
  const typed = JSON.stringify(useWatch());
  useEffect(() => onChange(JSON.parse(typed)), [typed, onChange]);
  return null;
}

function TestNotice({ report }: Pick<Props, 'report'>): ReactElement {
  const { user } = useCurrentUser();
  const facts: [string, ReactNode][] = [
    ['Mail To', user.email],
    ['Holds', isFromData(report) && 'The first of its mails'],
    ['Destinations', report.destinations.length > 0 && 'A test goes to none of them'],
  ];
  return <Facts facts={facts} />;
}

function RunNowForm(props: Props & { defaults: SendingForm }): ReactElement {
  const { report: opened, action, defaults, onStarted, onClose } = props;
  const { sendAutoMail } = useActions();
  const isOutbox = useConfig()?.mail === 'outbox';
  const [typed, setTyped] = useState(defaults);
  const confirmation = useConfirmation(opened, (current) =>
    action === 'run' ? requestOf(current, typed) : null,
  );
  const { report, canSend, send } = confirmation;
  const { success, inOutbox, ...words } = WORDS[action];

  async function start(body: object, form: SendingForm): Promise<void> {
    const delivery = await send(requestOf(report, form), (shown) =>
      sendAutoMail(report.id, action, { ...body, ...shown }),
    );
    onStarted(delivery);
  }

  return (
    <FormDialog
      {...words}
      subtitle={report.name}
      schema={withRangeRule(runRequest, report)}
      defaultValues={defaults}
      toInput={(form: SendingForm) => requestOf(report, form)}
      canSubmit={canSend}
      onSubmit={start}
      success={isOutbox ? inOutbox : success}
      onClose={onClose}
    >
      <SendingInputs report={report} />
      <Watcher onChange={setTyped} />
      {action === 'run' ? (
        <>
          <RepeatWarning confirmation={confirmation} dates={typed} />
          <AudienceNotice confirmation={confirmation} />
        </>
      ) : (
        <TestNotice report={report} />
      )}
      <OutboxNotice />
    </FormDialog>
  );
}

/** Shows the dates, the values and the recipients before any mail goes out, and again if they changed. */
export function RunNowDialog(props: Props): ReactNode {
  const defaults = useSendingDefaults(props.report);
  return defaults && <RunNowForm {...props} defaults={defaults} />;
}
