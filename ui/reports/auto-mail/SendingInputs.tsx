import type { ReactElement } from 'react';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { useSavedChoices } from '../runs/ChoiceInput.tsx';
import { RangeInputs, ValueGrid } from '../runs/RunInputs.tsx';
import { asksForDates } from './sending.ts';

export function SendingInputs({ report }: { report: AutoMailReport }): ReactElement {
  const choices = useSavedChoices('auto_mail', report);
  return (
    <>
      {asksForDates(report) && <RangeInputs report={report} />}
      <ValueGrid choices={choices} />
    </>
  );
}
