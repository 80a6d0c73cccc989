import ExpandLess from '@mui/icons-material/ExpandLess';
import ExpandMore from '@mui/icons-material/ExpandMore';
import {
  Box,
  Button,
  Checkbox,
  FormControlLabel,
  FormHelperText,
  Stack,
  Typography,
} from '@mui/material';
import { type ReactElement, type Ref, useContext, useEffect, useId, useRef, useState } from 'react';
import type { TableColumn } from '../../../contracts/tables.ts';
import {
  type DataType,
  typeChangeFault,
  type ValidationRule,
} from '../../../contracts/upload-rules.ts';
import { FormChecks } from '../../components/CheckedForm.tsx';
import { Choice } from '../../components/Choice.tsx';
import { DATA_TYPE_LABELS } from '../labels.ts';
import type { SampleColumn } from './column-rules.ts';
import { type ColumnRulesProps, RuleDetails } from './RuleDetails.tsx';

/** Keeps the form from being sent while there is a fault. The input with the ref takes the focus. */
function useRefusal(hasFault: boolean): Ref<HTMLElement> {
  const input = useRef<HTMLElement>(null);
  const checks = useContext(FormChecks);
  useEffect(() => {
    if (!hasFault) return;
    const check = (): HTMLElement | null => input.current;
    checks.add(check);
    return () => void checks.delete(check);
  }, [checks, hasFault]);
  return input;
}

/** A column's first values in the sample, one on each line, since any separator could be in them. */
function SampleValues({ title, values }: { title: string; values: string[] }): ReactElement {
  return (
    <Box
      role="group"
      aria-label={`Sample values of ${title}`}
      sx={{
        width: { xs: 'calc(100% - 188px)', sm: 150 },
        typography: 'caption',
        color: 'text.secondary',
        lineHeight: 1.35,
      }}
    >
      {values.length === 0 && <em>Empty in the sample</em>}
      {values.map((value) => (
        <Typography key={value} noWrap component="div" variant="inherit" title={value}>
          {value}
        </Typography>
      ))}
    </Box>
  );
}

interface Props extends ColumnRulesProps {
  /** The database's column, where the table exists. */
  stored?: TableColumn;
  sample?: SampleColumn;
  /** The type that applies until another is chosen. */
  sampleType?: DataType;
  /** The type that the configuration has already, which may stay whatever the column is. */
  savedType?: DataType;
  /** Words what applies without any type. */
  defaultType: string;
}

const KEPT_AS_TEXT: (DataType | undefined)[] = [undefined, 'text', 'email'];

/** Warns of numbers and dates that go into a text column. */
function textNote({ stored, sample }: Props, type: DataType | undefined): string | undefined {
  // Columns of other types, such as `time` or `json`, are also read as text.
  if (stored?.type !== 'text' || !/char|text|clob/i.test(stored.declaredType)) return undefined;
  if (!KEPT_AS_TEXT.includes(type)) return 'Values are checked as this type, and stored as text.';
  return type || KEPT_AS_TEXT.includes(sample?.dataType)
    ? undefined
    : 'This column holds text, so these values are stored as they are written.';
}

export function ColumnRules(props: Props): ReactElement {
  const { mapped, rules, stored, sample, sampleType, savedType, defaultType, onChange } = props;
  const { title, column } = mapped;
  const [open, setOpen] = useState(false);
  const typeRule = rules.find((rule) => rule.type === 'dataType');
  const type = typeRule?.value ?? sampleType;
  // The sample's type becomes the user's own rule only once it is given a message.
  const implied: ValidationRule | undefined =
    sampleType && !typeRule ? { column, type: 'dataType', value: sampleType } : undefined;
  const fault = stored && type && type !== savedType ? typeChangeFault(type, stored) : undefined;
  const note = fault ?? textNote(props, type);
  const noteId = useId();
  const typeInput = useRefusal(Boolean(fault));
  const checks = rules.filter((rule) => rule.type === 'custom').length;

  function set(kind: ValidationRule['type'], rule?: ValidationRule): void {
    onChange([...rules.filter((other) => other.type !== kind), ...(rule ? [rule] : [])]);
  }

  return (
    <Box component="li" sx={{ px: 2, py: 1, '& + &': { borderTop: 1, borderColor: 'divider' } }}>
      <Stack direction="row">
        <Box sx={{ flex: '1 1 140px', minWidth: 0, overflowWrap: 'anywhere' }}>
          <Typography variant="body2" sx={{ fontWeight: 600 }}>
            {title}
          </Typography>
          <Typography variant="caption" color="textSecondary">
            {stored ? `${column} · ${stored.declaredType}` : column}
          </Typography>
        </Box>
        <FormControlLabel
          label="Required"
          slotProps={{ typography: { variant: 'body2' } }}
          control={<Checkbox slotProps={{ input: { 'aria-label': `Required: ${title}` } }} />}
          checked={rules.some((rule) => rule.type === 'required')}
          onChange={(_, on) => set('required', on ? { column, type: 'required' } : undefined)}
        />
        {sample && <SampleValues title={title} values={sample.examples} />}
        <Choice
          labels={DATA_TYPE_LABELS}
          blank={sampleType ? 'As in the sample' : defaultType}
          value={type}
          error={Boolean(fault)}
          onChange={(value) =>
            set('dataType', value && { ...typeRule, column, type: 'dataType', value })
          }
          inputRef={typeInput}
          slotProps={{
            htmlInput: {
              'aria-label': `Data type of ${title}`,
              'aria-describedby': fault && noteId,
            },
          }}
          sx={{ width: 180 }}
        />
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
      {note && (
        <FormHelperText id={noteId} error={Boolean(fault)} role={fault ? 'alert' : undefined}>
          {note}
        </FormHelperText>
      )}
      {open && (
        <RuleDetails
          mapped={mapped}
          rules={implied ? [...rules, implied] : rules}
          onChange={(changed) => onChange(changed.filter((rule) => rule !== implied))}
        />
      )}
    </Box>
  );
}
