import { Alert, Button } from '@mui/material';
import type { ReactElement } from 'react';
import type { AutoMailReport } from '../../contracts/auto-mail.ts';
import type { Rehearsal } from '../../contracts/rehearsals.ts';
import { formatNumber } from '../components/format.ts';
import { ViewDialog } from '../components/record-dialogs.tsx';
import { Warnings } from '../components/States.tsx';
import { UnmatchedPanel } from '../deliveries/UnmatchedPanel.tsx';
import { barredWarning, unmatchedWarning } from '../reports/auto-mail/audience-wording.ts';
import { useDestinationsLine } from '../reports/auto-mail/known-names.ts';
import type { Values } from '../reports/runs/run-form.ts';
import { describeRun } from '../reports/runs/run-values.ts';
import { Facts } from '../reports/runs/RunParts.tsx';
import { RehearsedMails } from './RehearsedMails.tsx';

const VALUE_LENGTH = 40;

interface Props {
  report: AutoMailReport;
  rehearsal: Rehearsal;
  /** As they were typed. */
  parameters: Values;
  onAgain: () => void;
  onClose: () => void;
}

export function RehearsalView(props: Props): ReactElement {
  const { report, rehearsal, parameters, onAgain, onClose } = props;
  const { total, recipientCount, notAllowedCount, unmatchedRows } = rehearsal;
  const given = Object.fromEntries(Object.entries(parameters).filter(([, value]) => value?.length));
  const run = describeRun({ ...rehearsal, parameters: given }, report.parameters, VALUE_LENGTH);
  const warnings = [
    ...(unmatchedRows > 0 ? [unmatchedWarning(unmatchedRows)] : []),
    ...(notAllowedCount > 0 ? [barredWarning(notAllowedCount)] : []),
    ...rehearsal.warnings,
  ];
  return (
    <ViewDialog
      title="Rehearsal"
      subtitle={`${report.name}, ${run}`}
      size="lg"
      actions={<Button onClick={onAgain}>Rehearse Again</Button>}
      onClose={onClose}
    >
      <Alert severity="info" role="note">
        Nothing is sent. This is who would get what if the report went out now.
      </Alert>
      <Facts
        facts={[
          ['Mails', formatNumber(total)],
          ['Recipients', formatNumber(recipientCount)],
          ['Destinations', useDestinationsLine(report)],
        ]}
      />
      <Warnings texts={warnings} />
      <RehearsedMails rehearsal={rehearsal} />
      {unmatchedRows > 0 && (
        <UnmatchedPanel source="rehearsals" id={rehearsal.id} rowCount={unmatchedRows} />
      )}
    </ViewDialog>
  );
}
