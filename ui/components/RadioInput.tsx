import type { ReactElement } from 'react';
import { RadioButtonGroupInput, type RadioButtonGroupInputProps } from 'react-admin';

const AS_OTHER_INPUTS = {
  '& legend.MuiFormLabel-root': { transform: 'none', mb: 0.25, fontSize: 13, fontWeight: 550 },
  '& legend.MuiFormLabel-root, & legend.Mui-focused': { color: 'text.primary' },
  '& .MuiFormControlLabel-root': { ml: -0.5 },
  '& .MuiRadio-root': { p: 0.5, mr: 0.5, '& svg': { fontSize: 20 } },
};

export function RadioInput(props: RadioButtonGroupInputProps): ReactElement {
  return <RadioButtonGroupInput helperText={false} margin="none" sx={AS_OTHER_INPUTS} {...props} />;
}
