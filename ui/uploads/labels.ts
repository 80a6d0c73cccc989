import type { DataType, DateOrder, DecimalMark, UploadMode } from '../../contracts/upload-rules.ts';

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

export const ENCODING_LABELS: Record<string, string> = {
  'utf-8': 'UTF-8',
  'utf-16le': 'UTF-16',
  'windows-1252': 'Western European (Windows-1252)',
  'windows-1250': 'Central European (Windows-1250)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'windows-1253': 'Greek (Windows-1253)',
  'windows-1254': 'Turkish (Windows-1254)',
  'windows-1255': 'Hebrew (Windows-1255)',
  'windows-1256': 'Arabic (Windows-1256)',
  'windows-1257': 'Baltic (Windows-1257)',
  macintosh: 'Western European (Mac)',
  shift_jis: 'Japanese (Shift JIS)',
  gb18030: 'Simplified Chinese (GB18030)',
  big5: 'Traditional Chinese (Big5)',
  'euc-kr': 'Korean (EUC-KR)',
};
