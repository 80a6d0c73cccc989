import { Alert, Stack } from '@mui/material';
import type { ReactElement } from 'react';
import { BooleanInput, SelectArrayInput, SelectInput, type SelectInputProps } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { ENCODING_LABELS } from '../../../contracts/encodings.ts';
import type { UploadMode } from '../../../contracts/upload-rules.ts';
import { InputRow, MoreOptions } from '../../components/Inputs.tsx';
import { choicesOf } from '../../components/labels.ts';
import {
  DATE_ORDER_LABELS,
  DECIMAL_MARK_LABELS,
  MODE_LABELS,
  SHORT_ROWS_LABELS,
} from '../labels.ts';
import { columnsOf, type Draft } from './draft.ts';
import { useDraft } from './useDraft.ts';

/** A select whose empty choice has a meaning, and shows it. The draft holds that choice as ''. */
function OptionalSelect(props: SelectInputProps & { emptyText: string }): ReactElement {
  return (
    <SelectInput
      parse={(value: string) => value}
      slotProps={{ select: { displayEmpty: true } }}
      {...props}
    />
  );
}

/** How files are read, for the few configurations that need to say. */
export function ReadingInputs(): ReactElement {
  const encoding = useWatch<Draft, 'encoding'>({ name: 'encoding' });
  // A program may have saved an encoding under a name that is not offered.
  const isOffered = encoding === '' || Object.hasOwn(ENCODING_LABELS, encoding);
  const encodings = isOffered ? ENCODING_LABELS : { ...ENCODING_LABELS, [encoding]: encoding };
  return (
    <MoreOptions
      summary="Encoding, short rows and strict reading"
      fields={['encoding', 'shortRows', 'strict']}
    >
      <InputRow>
        <OptionalSelect
          source="encoding"
          label="Encoding"
          emptyText="Detect"
          choices={choicesOf(encodings)}
          helperText="For CSV files that always come in one code page."
        />
        <OptionalSelect
          source="shortRows"
          label="Short Rows"
          emptyText="Refuse a rare one, if strict"
          choices={choicesOf(SHORT_ROWS_LABELS)}
          helperText="CSV rows with fewer values than the header."
        />
      </InputRow>
      <BooleanInput
        source="strict"
        label="Strict reading"
        helperText="For files that programs send: a doubt is a question or a refused row, not a warning. Uploads on this screen are always strict."
      />
    </MoreOptions>
  );
}

function KeyColumnsInput(): ReactElement {
  const [draft] = useDraft();
  const offered = new Set([...columnsOf(draft).map(({ column }) => column), ...draft.keyColumns]);
  const help = draft.mode === 'upsert' ? 'What identifies a record' : 'A period, for example';
  return (
    <Stack sx={{ gap: 1 }}>
      <SelectArrayInput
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
