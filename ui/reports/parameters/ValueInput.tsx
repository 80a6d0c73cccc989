import type { ReactElement } from 'react';
import type { Parameter } from '../../../contracts/parameters.ts';
import { DateTimeInput, SelectInput, TextInput } from '../../components/Inputs.tsx';

interface Props {
  parameter: Parameter;
  /** False where empty text is a value of its own. */
  blankIsDefault: boolean;
}

/** Asks for one parameter's value. A number is typed as text, so that it keeps every digit. */
export function ValueInput({ parameter, blankIsDefault }: Props): ReactElement {
  const { name, label, type, choices = [], default: preset } = parameter;
  const blank = blankIsDefault && preset !== undefined ? `Default: ${preset}` : undefined;
  const field = { name: `parameters.${name}`, label };
  if (type === 'choice') {
    const options = choices.map(String).map((value) => ({ value, label: value }));
    return <SelectInput {...field} choices={options} blank={blank ?? 'Choose…'} />;
  }
  if (type === 'date') return <DateTimeInput {...field} type="date" helperText={blank} />;
  return <TextInput {...field} placeholder={blank} />;
}
