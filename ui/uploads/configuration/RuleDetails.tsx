import AddIcon from '@mui/icons-material/Add';
import { Box, Button, Stack, TextField, type TextFieldProps } from '@mui/material';
import { type ReactElement, useState } from 'react';
import {
  BAD_MAX_LENGTH,
  type CustomCheck,
  type MappedColumn,
  stockMessage,
  type ValidationRule,
} from '../../../contracts/upload-rules.ts';

interface Props {
  check: CustomCheck;
  onChange: (check: CustomCheck) => void;
}

/** What is no length stays as typed, and is held as NaN, for the contract to refuse. */
function MaxLengthField({ check, onChange }: Props): ReactElement {
  const [typed, setTyped] = useState('');
  const isBad = Number.isNaN(check.maxLength);
  return (
    <TextField
      label="Maximum length"
      value={isBad ? typed : (check.maxLength ?? '')}
      error={isBad}
      helperText={isBad && BAD_MAX_LENGTH}
      onChange={({ target }) => {
        const text = target.value.trim();
        const length = /^0*[1-9]\d*$/.test(text) ? Number(text) : NaN;
        setTyped(text);
        onChange({ ...check, maxLength: text === '' ? undefined : length });
      }}
      slotProps={{ htmlInput: { inputMode: 'numeric', maxLength: 9 } }}
    />
  );
}

/** The parts of a `custom` rule. Bounds stay text, so that no digit is lost to a float. */
function CheckFields({ check, onChange }: Props): ReactElement {
  const bind = (part: 'min' | 'max' | 'pattern'): TextFieldProps => ({
    value: check[part] ?? '',
    onChange: (event) => onChange({ ...check, [part]: event.target.value }),
  });
  return (
    <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns: { sm: 'repeat(3, 1fr)' } }}>
      <TextField label="Minimum" helperText="A number, or a date as 2025-01-31" {...bind('min')} />
      <TextField label="Maximum" {...bind('max')} />
      <MaxLengthField check={check} onChange={onChange} />
      <TextField
        multiline
        maxRows={6}
        label="Allowed values"
        helperText="One on each line"
        value={check.oneOf?.join('\n') ?? ''}
        onChange={(event) => onChange({ ...check, oneOf: event.target.value.split('\n') })}
      />
      <TextField
        label="Pattern"
        helperText="A regular expression, such as ^[A-Z]{3}-\d{4}$"
        {...bind('pattern')}
        sx={{ gridColumn: { sm: 'span 2' } }}
      />
    </Box>
  );
}

const MESSAGE_LABELS: Record<ValidationRule['type'], string> = {
  required: 'Message when empty',
  dataType: 'Message when of the wrong type',
  custom: 'Message when the check fails',
};

export interface ColumnRulesProps {
  mapped: MappedColumn;
  rules: ValidationRule[];
  onChange: (rules: ValidationRule[]) => void;
}

/** One column's messages and custom checks. */
export function RuleDetails({ mapped, rules, onChange }: ColumnRulesProps): ReactElement {
  function put(index: number, changed: ValidationRule): void {
    onChange(rules.map((rule, at) => (at === index ? changed : rule)));
  }

  return (
    <Stack role="group" aria-label={`Checks on ${mapped.title}`} sx={{ gap: 2, pt: 2, pb: 1 }}>
      {rules.map((rule, index) => (
        <Stack key={index} sx={{ gap: 2 }}>
          {rule.type === 'custom' && (
            <CheckFields check={rule.value} onChange={(value) => put(index, { ...rule, value })} />
          )}
          <Stack direction="row" sx={{ alignItems: 'flex-end', flexWrap: 'nowrap' }}>
            <TextField
              fullWidth
              label={MESSAGE_LABELS[rule.type]}
              placeholder={stockMessage(rule, mapped.title)}
              value={rule.message ?? ''}
              onChange={(event) => put(index, { ...rule, message: event.target.value })}
              slotProps={{ htmlInput: { maxLength: 500 } }}
            />
            {rule.type === 'custom' && (
              <Button
                color="error"
                sx={{ flexShrink: 0 }}
                onClick={() => onChange(rules.filter((other) => other !== rule))}
              >
                Remove check
              </Button>
            )}
          </Stack>
        </Stack>
      ))}
      <Box>
        <Button
          size="small"
          startIcon={<AddIcon />}
          onClick={() => onChange([...rules, { column: mapped.column, type: 'custom', value: {} }])}
        >
          Add custom check
        </Button>
      </Box>
    </Stack>
  );
}
