import type {
  DataType,
  DateOrder,
  DecimalMark,
  ShortRows,
  UploadMode,
} from '../../contracts/upload-rules.ts';

export const MODE_LABELS: Record<UploadMode, string> = {
  insert: 'Add rows',
  upsert: 'Add or update rows',
  replace: 'Replace rows',
};

export const DATA_TYPE_LABELS: Record<DataType, string> = {
  text: 'Text',
  integer: 'Whole number',
  decimal: 'Decimal number',
  date: 'Date',
  datetime: 'Date and time',
  boolean: 'Yes or no',
  email: 'E-mail address',
};

export const DATE_ORDER_LABELS: Record<DateOrder, string> = {
  DMY: 'Day first (31/12/2025)',
  MDY: 'Month first (12/31/2025)',
};

export const DECIMAL_MARK_LABELS: Record<DecimalMark, string> = {
  '.': 'Point (1,234.56)',
  ',': 'Comma (1.234,56)',
};

export const SHORT_ROWS_LABELS: Record<ShortRows, string> = {
  pad: 'Read the missing values as empty',
};
