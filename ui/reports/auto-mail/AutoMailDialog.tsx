import { type ReactElement, useState } from 'react';
import type { AutoMailDefinition } from '../../../contracts/auto-mail.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { DestinationsInput } from '../../destinations/DestinationsInput.tsx';
import { ReportDialog, type ReportFormProps } from '../form/ReportDialog.tsx';
import { QueryInput } from '../sql/QueryInput.tsx';
import { AddressInputs, MailOptions, MessageInputs, OPTION_FIELDS } from './MailInputs.tsx';
import { ScheduleInputs } from './ScheduleInputs.tsx';
import { WaitInputs } from './WaitInputs.tsx';

/** Whatever decides who gets which rows is never out of sight, and nor is what holds them back. */
function hasUnusualDelivery(report: AutoMailDefinition): boolean {
  const { mailCc, mailBcc, mailGroupIds, destinations, burstColumn, waitUntil } = report;
  const hasOthers = [mailCc, mailBcc, mailGroupIds, destinations].some(({ length }) => length > 0);
  return hasOthers || Boolean(burstColumn) || waitUntil !== null || report.onlyWhenChanged;
}

export function AutoMailDialog(props: ReportFormProps<AutoMailDefinition>): ReactElement {
  const { initial, editing } = props;
  const { may } = useCurrentUser();
  const [columns, setColumns] = useState<string[]>();
  const options = (
    <>
      <MailOptions columns={columns} />
      <WaitInputs reportId={editing?.id} />
      {may('manageDestinations') && <DestinationsInput />}
    </>
  );
  return (
    <ReportDialog
      {...props}
      kind="auto_mail"
      options={{
        summary: 'CC, BCC, attachments and more',
        fields: [...OPTION_FIELDS, 'waitUntil', 'destinations'],
        startOpen: hasUnusualDelivery(initial),
        children: options,
      }}
    >
      <InputRow>
        <AddressInputs />
      </InputRow>
      <MessageInputs />
      <QueryInput kind="auto_mail" reportId={editing?.id} onColumns={setColumns} />
      <ScheduleInputs reportId={editing?.id} />
    </ReportDialog>
  );
}
