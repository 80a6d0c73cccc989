import ExpandLess from '@mui/icons-material/ExpandLess';
import ExpandMore from '@mui/icons-material/ExpandMore';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { type ReactElement, useState } from 'react';
import type { ValidationRule } from '../../../contracts/upload-rules.ts';
import { Choice } from '../Choice.tsx';
import { DATA_TYPE_LABELS } from '../labels.ts';
import { type ColumnRulesProps, RuleDetails } from './RuleDetails.tsx';

interface Props extends ColumnRulesProps {
  /** The column's type, where the table exists. */
  declaredType?: string;
  /** What applies without a `dataType` rule. */
  defaultType: string;
}

export function ColumnRules({ declaredType, defaultType, ...props }: Props): ReactElement {
  const { mapped, rules, onChange } = props;
  const { title, column } = mapped;
  const [open, setOpen] = useState(false);
  const typeRule = rules.find((rule) => rule.type === 'dataType');
  const checks = rules.filter((rule) => rule.type === 'custom').length;

  function set(type: ValidationRule['type'], rule?: ValidationRule): void {
    onChange([...rules.filter((other) => other.type !== type), ...(rule ? [rule] : [])]);
  }

  return (
    <Box component="li" sx={{ px: 2, py: 1, '& + &': { borderTop: 1, borderColor: 'divider' } }}>
      <Stack direction="row" sx={{ alignItems: 'center', flexWrap: 'wrap', gap: 1 }}>
        <Box sx={{ flex: '1 1 200px', minWidth: 0, overflowWrap: 'anywhere' }}>
          <Typography variant="body2" sx={{ fontWeight: 600 }}>
            {title}
          </Typography>
          <Typography variant="caption" color="textSecondary">
            {declaredType ? `${column} · ${declaredType}` : column}
          </Typography>
        </Box>
        <FormControlLabel
          label="Required"
          slotProps={{ typography: { variant: 'body2' } }}
          control={
            <Checkbox
              size="small"
              checked={rules.some((rule) => rule.type === 'required')}
              onChange={(_, on) => set('required', on ? { column, type: 'required' } : undefined)}
              slotProps={{ input: { 'aria-label': `Required: ${title}` } }}
            />
          }
        />
        <Box sx={{ width: 180 }}>
          <Choice
            hideLabel
            label={`Data type of ${title}`}
            blank={defaultType}
            labels={DATA_TYPE_LABELS}
            value={typeRule?.value}
            onChange={(value) =>
              set('dataType', value && { ...typeRule, column, type: 'dataType', value })
            }
          />
        </Box>
        <Button
          size="small"
          aria-label={`Checks on ${title}`}
          aria-expanded={open}
          endIcon={open ? <ExpandLess /> : <ExpandMore />}
          onClick={() => setOpen(!open)}
          sx={{ minWidth: 112, justifyContent: 'space-between' }}
        >
          {checks > 0 ? `Checks (${checks})` : 'Checks'}
        </Button>
      </Stack>
      {open && <RuleDetails {...props} />}
    </Box>
  );
}
