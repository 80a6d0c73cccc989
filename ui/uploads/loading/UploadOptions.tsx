import ExpandLess from '@mui/icons-material/ExpandLess';
import ExpandMore from '@mui/icons-material/ExpandMore';
import { Box, Button, Checkbox, FormControlLabel, Stack } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { ENCODING_LABELS } from '../../../contracts/encodings.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { Choice } from '../../components/Choice.tsx';
import { InputRow } from '../../components/Inputs.tsx';
import { DATE_ORDER_LABELS, DECIMAL_MARK_LABELS, SHORT_ROWS_LABELS } from '../labels.ts';
import { type Answers, SheetChoice } from '../questions.tsx';
import type { FlowProps } from './useUploadFlow.ts';

type Setting = keyof Answers & keyof Upload;
type Labels = Record<string, string>;

export function UploadOptions({ upload, flow }: FlowProps): ReactElement {
  const [open, setOpen] = useState(false);
  const { answers, allOrNothing } = flow.settings;
  const disabled = flow.progress !== null;
  const replaces = upload.mode === 'replace';
  const bind = (field: keyof Answers) => ({
    disabled,
    value: answers[field],
    onChange: (value?: string) => flow.configure({ answers: { ...answers, [field]: value } }),
  });

  /** Left empty, an option is as configured, or else as `unset` says. */
  function option(field: Setting, label: string, labels: Labels, unset = 'Detect'): ReactElement {
    const blank = upload[field] ? 'As configured' : unset;
    return <Choice label={label} labels={labels} blank={blank} {...bind(field)} />;
  }

  return (
    <Box>
      <Stack
        direction="row"
        sx={{ justifyContent: 'space-between', alignItems: 'stretch', gap: 0 }}
      >
        <FormControlLabel
          label="All or nothing: store no row if any row fails"
          disabled={disabled || replaces}
          control={<Checkbox />}
          checked={allOrNothing || replaces}
          onChange={(_, checked) => flow.configure({ allOrNothing: checked })}
        />
        <Button
          size="small"
          aria-expanded={open}
          endIcon={open ? <ExpandLess /> : <ExpandMore />}
          onClick={() => setOpen(!open)}
        >
          Reading options
        </Button>
      </Stack>
      {open && (
        <Stack sx={{ mt: 1, gap: 2 }}>
          <InputRow>
            <SheetChoice sheets={flow.sheets} {...bind('sheet')} />
            {option('encoding', 'Encoding (CSV)', ENCODING_LABELS)}
            {option('shortRows', 'Short Rows (CSV)', SHORT_ROWS_LABELS, 'Refuse a rare one')}
          </InputRow>
          <InputRow>
            {option('dateOrder', 'Date Order', DATE_ORDER_LABELS)}
            {option('decimalMark', 'Decimal Mark', DECIMAL_MARK_LABELS)}
          </InputRow>
        </Stack>
      )}
    </Box>
  );
}
