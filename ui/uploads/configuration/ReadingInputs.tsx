import type { ReactElement } from 'react';
import { BooleanInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { ENCODING_LABELS } from '../../../contracts/encodings.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { choicesOf } from '../../components/labels.ts';
import { MoreOptions } from '../../components/MoreOptions.tsx';
import { SHORT_ROWS_LABELS } from '../labels.ts';
import type { Draft } from './draft.ts';
import { OptionalSelect } from './OptionalSelect.tsx';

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
