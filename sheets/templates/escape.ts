import { fitText } from '../export/excel-limits.ts';

const UNWRITABLE = String.raw`(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]`;
/**
 * Readers decode `_x0041_`, and some accept fewer digits. So `_x0041` is escaped even without its
 * last `_`, which an escape that follows it could supply.
 */
const NEEDS_ESCAPE = new RegExp(`_(?=[xX][\\da-fA-F]{1,4}(?:_|${UNWRITABLE}))|${UNWRITABLE}`, 'gu');

/**
 * Text as a cell or a note can hold it: no longer than Excel allows, and with what XML forbids
 * spelt in the workbook's own way. exceljs would drop that, or write it raw.
 */
export function escapeCellText(text: string): string {
  return fitText(text).replace(
    NEEDS_ESCAPE,
    (found) => `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
}
