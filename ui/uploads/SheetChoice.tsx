import type { ReactElement } from 'react';
import { Choice } from './Choice.tsx';

interface Props {
  sheets: string[];
  value: string | undefined;
  disabled?: boolean;
  onChange: (sheet: string | undefined) => void;
}

export function SheetChoice({ sheets, ...props }: Props): ReactElement {
  const labels = Object.fromEntries(sheets.map((sheet) => [sheet, sheet]));
  return <Choice label="Sheet" blank="Detect" labels={labels} {...props} />;
}
