import { Typography } from '@mui/material';
import { type ReactNode, useRef, useState } from 'react';
import type { AutoMailReport } from '../../contracts/auto-mail.ts';
import { withRangeRule } from '../../contracts/date-range.ts';
import { type Rehearsal, rehearsalRequest } from '../../contracts/rehearsals.ts';
import { useActions } from '../api/data-provider.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { requestOf, type SendingForm, useSendingDefaults } from '../reports/auto-mail/sending.ts';
import { SendingInputs } from '../reports/auto-mail/SendingInputs.tsx';
import { RehearsalView } from './RehearsalView.tsx';

interface Props {
  report: AutoMailReport;
  onClose: () => void;
}

/** Asks for the dates and values, and then shows who would get what. */
export default function RehearseDialog({ report, onClose }: Props): ReactNode {
  const { rehearse } = useActions();
  const defaults = useSendingDefaults(report);
  const [typed, setTyped] = useState<SendingForm>();
  const [rehearsal, setRehearsal] = useState<Rehearsal>();
  // The form closes itself after it has succeeded, too.
  const hasSucceeded = useRef(false);

  async function start(body: object, form: SendingForm): Promise<void> {
    setRehearsal(await rehearse(report.id, body));
    setTyped(form);
    hasSucceeded.current = true;
  }
  function askAgain(): void {
    hasSucceeded.current = false;
    setRehearsal(undefined);
  }

  if (rehearsal && typed) {
    const { parameters } = typed;
    return <RehearsalView {...{ report, rehearsal, parameters, onClose }} onAgain={askAgain} />;
  }
  return (
    defaults && (
      <FormDialog
        title="Rehearse"
        subtitle={report.name}
        submitLabel="Rehearse"
        schema={withRangeRule(rehearsalRequest, report)}
        defaultValues={typed ?? defaults}
        toInput={(form: SendingForm) => requestOf(report, form)}
        onSubmit={start}
        onClose={() => hasSucceeded.current || onClose()}
      >
        <Typography>This runs the report and shows who would get what. Nothing is sent.</Typography>
        <SendingInputs report={report} />
      </FormDialog>
    )
  );
}
