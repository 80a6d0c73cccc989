import Alert from '@mui/material/Alert';
import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import { AutocompleteArrayInput, BooleanInput, SelectInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import type { UploadMode } from '../../../contracts/upload-rules.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { choicesOf } from '../../components/labels.ts';
import { DATE_ORDER_LABELS, DECIMAL_MARK_LABELS, MODE_LABELS } from '../labels.ts';
import { columnsOf, type Draft } from './draft.ts';
import { OptionalSelect } from './OptionalSelect.tsx';
import { useDraft } from './useDraft.ts';

function KeyColumnsInput(): ReactElement {
  const [draft] = useDraft();
  const offered = new Set([...columnsOf(draft).map(({ column }) => column), ...draft.keyColumns]);
  const help = draft.mode === 'upsert' ? 'What identifies a record' : 'A period, for example';
  return (
    <Stack sx={{ gap: 1 }}>
      <AutocompleteArrayInput
        source="keyColumns"
        label="Key Columns"
        choices={[...offered].map((id) => ({ id, name: id }))}
        translateChoice={false}
        helperText={help}
      />
      {draft.mode === 'replace' && draft.keyColumns.length === 0 && (
        <Alert severity="warning">Without a key, each upload replaces the whole table.</Alert>
      )}
    </Stack>
  );
}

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
          isRequired
          source="mode"
          label="Mode"
          choices={choicesOf(MODE_LABELS)}
          helperText={MODE_HELP[mode]}
        />
        {mode !== 'insert' && <KeyColumnsInput />}
      </InputRow>
      <InputRow>
        <OptionalSelect
          source="dateOrder"
          label="Date Order"
          emptyText={DETECT}
          choices={choicesOf(DATE_ORDER_LABELS)}
        />
        <OptionalSelect
          source="decimalMark"
          label="Decimal Mark"
          emptyText={DETECT}
          choices={choicesOf(DECIMAL_MARK_LABELS)}
        />
      </InputRow>
      <BooleanInput
        source="roundDecimals"
        label="Round decimals"
        helperText="Rounds a value that has more decimals than its column. Otherwise its row is refused."
      />
    </>
  );
}
