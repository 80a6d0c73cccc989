import type { ReactElement } from 'react';
import { useWatch } from 'react-hook-form';
import type { UploadMode } from '../../../contracts/upload-rules.ts';
import { CheckboxInput, InputRow, SelectInput } from '../../components/Inputs.tsx';
import { choicesOf } from '../../components/Options.tsx';
import { DATE_ORDER_LABELS, DECIMAL_MARK_LABELS, MODE_LABELS } from '../labels.ts';
import type { Draft } from './draft.ts';
import { KeyColumnsInput } from './KeyColumnsInput.tsx';

const MODE_HELP: Record<UploadMode, string> = {
  insert: 'Every valid row becomes a new record.',
  upsert: 'A row updates the record with the same key, or is added.',
  replace: 'Records whose key occurs in the file are deleted first. All or nothing.',
};
const DETECT = 'Detect, and ask when in doubt';

export function LoadingInputs(): ReactElement {
  const mode = useWatch<Draft, 'mode'>({ name: 'mode' });
  return (
    <>
      <InputRow>
        <SelectInput
          name="mode"
          label="Mode"
          choices={choicesOf(MODE_LABELS)}
          helperText={MODE_HELP[mode]}
        />
        {mode !== 'insert' && <KeyColumnsInput />}
      </InputRow>
      <InputRow>
        <SelectInput
          name="dateOrder"
          label="Date Order"
          blank={DETECT}
          choices={choicesOf(DATE_ORDER_LABELS)}
        />
        <SelectInput
          name="decimalMark"
          label="Decimal Mark"
          blank={DETECT}
          choices={choicesOf(DECIMAL_MARK_LABELS)}
        />
      </InputRow>
      <CheckboxInput
        name="roundDecimals"
        label="Round decimals"
        helperText="Rounds a value that has more decimals than its column. Otherwise its row is refused."
      />
    </>
  );
}
