import ExpandLess from '@mui/icons-material/ExpandLess';
import ExpandMore from '@mui/icons-material/ExpandMore';
import { Box, Button, Checkbox, FormControlLabel, Stack } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { ENCODING_LABELS } from '../../../contracts/encodings.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { DATE_ORDER_LABELS, DECIMAL_MARK_LABELS, SHORT_ROWS_LABELS } from '../labels.ts';
import { type Answers, Choice, SheetChoice } from '../questions.tsx';
import type { UploadFlow } from './useUploadFlow.ts';

export function UploadOptions({
  upload,
  flow,
}: {
  upload: Upload;
  flow: UploadFlow;
}): ReactElement {
  const [open, setOpen] = useState(false);
  const { answers, allOrNothing } = flow.settings;
  const disabled = flow.progress !== null;
  const replaces = upload.mode === 'replace';
  const bind = (field: keyof Answers) => ({
    disabled,
    value: answers[field],
    onChange: (value?: string) => flow.configure({ answers: { ...answers, [field]: value } }),
  });

  return (
    <Box>
      <Stack direction="row" sx={{ justifyContent: 'space-between', flexWrap: 'wrap' }}>
        <FormControlLabel
          label="All or nothing: store no row if any row fails"
          disabled={disabled || replaces}
          control={
            <Checkbox
              checked={allOrNothing || replaces}
              onChange={(_, checked) => flow.configure({ allOrNothing: checked })}
            />
          }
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
            {flow.sheets.length > 1 && <SheetChoice sheets={flow.sheets} {...bind('sheet')} />}
            <Choice
              label="Encoding (CSV)"
              blank={upload.encoding ? 'As configured' : 'Detect'}
              labels={ENCODING_LABELS}
              {...bind('encoding')}
            />
            <Choice<string>
              label="Short Rows (CSV)"
              blank={upload.shortRows ? 'As configured' : 'Refuse a rare one'}
              labels={SHORT_ROWS_LABELS}
              {...bind('shortRows')}
            />
          </InputRow>
          <InputRow>
            <Choice<string>
              label="Date Order"
              blank={upload.dateOrder ? 'As configured' : 'Detect'}
              labels={DATE_ORDER_LABELS}
              {...bind('dateOrder')}
            />
            <Choice<string>
              label="Decimal Mark"
              blank={upload.decimalMark ? 'As configured' : 'Detect'}
              labels={DECIMAL_MARK_LABELS}
              {...bind('decimalMark')}
            />
          </InputRow>
        </Stack>
      )}
    </Box>
  );
}
