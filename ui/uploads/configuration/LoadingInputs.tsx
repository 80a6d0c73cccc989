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

const DETECT = 'Detect, and ask when in doubt';

type OptionalProps = SelectInputProps & { labels: Record<string, string> };

/** A select whose empty choice has a meaning, and shows it. */
function OptionalSelect({ labels, ...props }: OptionalProps): ReactElement {
  const blank = { emptyText: DETECT, slotProps: { select: { displayEmpty: true } } };
  return <SelectInput {...blank} {...props} choices={choicesOf(labels)} />;
}

/** How files are read, for the few configurations that need to say. */
export function ReadingInputs(): ReactElement {
  const encoding = useWatch<Draft, 'encoding'>({ name: 'encoding' });
  // A program may have saved an encoding under a name that is not offered.
  const isOffered = !encoding || Object.hasOwn(ENCODING_LABELS, encoding);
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
          labels={encodings}
          helperText="For CSV files that always come in one code page."
        />
        <OptionalSelect
          source="shortRows"
          label="Short Rows"
          emptyText="Refuse a rare one, if strict"
          labels={SHORT_ROWS_LABELS}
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
        <OptionalSelect source="dateOrder" label="Date Order" labels={DATE_ORDER_LABELS} />
        <OptionalSelect source="decimalMark" label="Decimal Mark" labels={DECIMAL_MARK_LABELS} />
      </InputRow>
      <BooleanInput
        source="roundDecimals"
        label="Round decimals"
        helperText="Rounds a value that has more decimals than its column. Otherwise its row is refused."
      />
    </>
  );
}
