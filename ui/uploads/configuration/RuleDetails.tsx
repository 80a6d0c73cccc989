import AddIcon from '@mui/icons-material/Add';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import type { ReactElement } from 'react';
import {
  type MappedColumn,
  stockMessage,
  type ValidationRule,
} from '../../../contracts/upload-rules.ts';
import { CheckFields } from './CheckFields.tsx';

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
          <Stack direction="row" sx={{ gap: 1, alignItems: 'flex-end' }}>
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
