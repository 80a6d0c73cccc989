import Chip from '@mui/material/Chip';
import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import type { Detected } from '../../contracts/upload-rules.ts';
import { DATE_ORDER_LABELS, DECIMAL_MARK_LABELS } from '../uploads/labels.ts';

const FORMATS: Record<Detected['format'], string> = {
  csv: 'CSV',
  xlsx: 'Excel (.xlsx)',
  xls: 'Excel 97-2003 (.xls)',
  xlsb: 'Excel binary (.xlsb)',
  html: 'HTML table',
  xml: 'Excel 2003 XML',
};
const SEPARATORS: Record<string, string> = {
  ',': 'comma',
  ';': 'semicolon',
  '\t': 'tab',
  '|': 'pipe',
};

function factsOf(detected: Detected): string[] {
  const { sheet, encoding, separator, dateOrder, decimalMark, ignoredColumns } = detected;
  return [
    `Format: ${FORMATS[detected.format]}`,
    sheet && `Sheet: ${sheet}`,
    encoding && `Encoding: ${encoding.toUpperCase()}`,
    separator && `Separator: ${SEPARATORS[separator] ?? separator}`,
    `Titles in row ${detected.headerRow}`,
    dateOrder && `Dates: ${DATE_ORDER_LABELS[dateOrder]}`,
    decimalMark && `Decimal mark: ${DECIMAL_MARK_LABELS[decimalMark]}`,
    ignoredColumns.length > 0 && `Ignored columns: ${ignoredColumns.join(', ')}`,
  ].filter((fact): fact is string => Boolean(fact));
}

export function DetectedFacts({ detected }: { detected: Detected }): ReactElement {
  return (
    <Stack
      role="group"
      aria-label="How the file was read"
      direction="row"
      sx={{ flexWrap: 'wrap', gap: 0.75 }}
    >
      {factsOf(detected).map((fact) => (
        <Chip key={fact} label={fact} title={fact} size="small" variant="outlined" />
      ))}
    </Stack>
  );
}
