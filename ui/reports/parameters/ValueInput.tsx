import type { ReactElement } from 'react';
import { SelectInput, TextInput } from 'react-admin';
import type { Parameter } from '../../../contracts/parameters.ts';
import { DateTimeInput } from '../../components/Inputs.tsx';

const SHOW_EMPTY = { select: { displayEmpty: true } };

interface Props {
  parameter: Parameter;
  /** False where empty text is a value of its own. */
  blankIsDefault: boolean;
}

/** Asks for one parameter's value. A number is typed as text, so that it keeps every digit. */
export function ValueInput({ parameter, blankIsDefault }: Props): ReactElement {
  const { name, label, type, choices = [], default: preset } = parameter;
  const blank = blankIsDefault && preset !== undefined ? `Default: ${preset}` : undefined;
  const field = { source: `parameters.${name}`, label };
  if (type === 'choice') {
    const options = choices.map(String).map((id) => ({ id, name: id }));
    return (
      <SelectInput
        {...field}
        choices={options}
        emptyText={blank ?? 'Choose…'}
        translateChoice={false}
        slotProps={SHOW_EMPTY}
      />
    );
  }
  if (type === 'date') return <DateTimeInput {...field} type="date" helperText={blank} />;
  return <TextInput {...field} placeholder={blank} />;
}
