import PlayArrowOutlined from '@mui/icons-material/PlayArrowOutlined';
import { Box, Button, FormControlLabel, FormHelperText, Switch, TextField } from '@mui/material';
import { type ReactElement, type SyntheticEvent, useId, useState } from 'react';
import { useFormContext } from 'react-hook-form';
import { autoMailMessages } from '../../../contracts/auto-mail.ts';
import type { ReportDefinition } from '../../../contracts/reports.ts';
import { type Field, useField } from '../../components/Inputs.tsx';
import { newParameter } from '../form/parameter-drafts.ts';
import { isRunShortcut, OF_WAIT, SqlInput, useTables } from '../sql/SqlInput.tsx';
import { TriedWait, useTriedWait } from './TriedWait.tsx';

/** Hours that are no number stay text, which the contract refuses. */
interface Wait {
  query: string;
  hours: number | string;
}

interface Typed {
  query: string;
  hours: string;
}

const BLANK: Wait = { query: '', hours: 24 };

function waitOf({ query, hours }: Typed): Wait {
  return { query, hours: /^(\d+\.?\d*|\.\d+)$/.test(hours.trim()) ? Number(hours) : hours };
}

interface Props {
  reportId?: string;
  typed: Typed;
  onChange: (typed: Typed) => void;
  field: Pick<Field<Wait>, 'error' | 'ref'>;
}

function Condition({ reportId, typed, onChange, field }: Props): ReactElement {
  const { getValues, setValue } = useFormContext<ReportDefinition>();
  const tables = useTables('auto_mail', reportId);
  const tried = useTriedWait(typed.query, reportId);
  const isOfHours = field.error === autoMailMessages.waitHours;

  function run(event: SyntheticEvent): void {
    event.preventDefault();
    event.stopPropagation();
    tried.load();
  }
  return (
    <>
      <Box
        data-runs-itself
        sx={{ display: 'grid', gap: 1 }}
        onKeyDownCapture={(event) => isRunShortcut(event) && run(event)}
      >
        <SqlInput
          look={OF_WAIT}
          query={{
            value: typed.query,
            onChange: (query) => onChange({ ...typed, query }),
            error: isOfHours ? undefined : field.error,
            ref: isOfHours ? undefined : field.ref,
          }}
          tables={tables}
          onDeclare={(name) =>
            setValue('parameters', [...getValues('parameters'), newParameter(name)])
          }
          actions={
            <Button size="small" startIcon={<PlayArrowOutlined />} onClick={run}>
              Try
            </Button>
          }
        />
        <TriedWait tried={tried} />
      </Box>
      <TextField
        label="Hours to Wait"
        autoComplete="off"
        value={typed.hours}
        onChange={({ target }) => onChange({ ...typed, hours: target.value })}
        inputRef={isOfHours ? field.ref : undefined}
        error={isOfHours}
        helperText={
          isOfHours ? field.error : 'After that the delivery fails, and the owner is told.'
        }
        slotProps={{ htmlInput: { inputMode: 'decimal' } }}
      />
    </>
  );
}

/** What a scheduled delivery waits for. What was typed comes back if it is switched off and on. */
export function WaitInputs({ reportId }: { reportId?: string }): ReactElement {
  const { value, onChange, ...field } = useField<Wait | null>('waitUntil');
  const [typed, setTyped] = useState<Typed>(() => {
    const { query, hours } = value ?? BLANK;
    return { query, hours: String(hours) };
  });
  const hintId = useId();

  function change(next: Typed): void {
    setTyped(next);
    onChange(waitOf(next));
  }
  const toggle = (
    <Switch
      size="small"
      checked={value !== null}
      onChange={(_event, isOn) => onChange(isOn ? waitOf(typed) : null)}
      slotProps={{ input: { role: 'switch', 'aria-describedby': hintId } }}
    />
  );
  return (
    <>
      <div>
        <FormControlLabel
          label="Wait for a condition"
          control={toggle}
          sx={{ ml: -0.5, gap: 0.75 }}
        />
        <FormHelperText id={hintId} sx={{ mt: 0, pl: '42px' }}>
          When it is due, the report waits until a query says yes, such as that the books are
          closed. Run Now does not wait.
        </FormHelperText>
      </div>
      {value !== null && <Condition {...{ reportId, typed, field }} onChange={change} />}
    </>
  );
}
