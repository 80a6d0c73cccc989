import type { ResultColumn } from '../../../contracts/rows.ts';
import { inlineString } from './cells.ts';
import { STYLE } from './styles.ts';
import { columnLetters, SPREADSHEET_NAMESPACE, XML_START } from './xml.ts';

const FROZEN_HEADER =
  '<sheetViews><sheetView workbookViewId="0">' +
  '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>' +
  '<selection pane="bottomLeft" activeCell="A2" sqref="A2"/>' +
  '</sheetView></sheetViews>';

/** Everything before the first row of values. */
export function sheetStart(columns: readonly ResultColumn[], widths: readonly number[]): string {
  const sizes = widths.map(
    (width, index) =>
      `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`,
  );
  const names = columns.map(
    ({ name }, index) => `<c r="${columnLetters(index)}1" s="${STYLE.header}"${inlineString(name)}`,
  );
  return [
    `${XML_START}<worksheet xmlns="${SPREADSHEET_NAMESPACE}">`,
    FROZEN_HEADER,
    sizes.length > 0 ? `<cols>${sizes.join('')}</cols>` : '',
    `<sheetData><row r="1">${names.join('')}</row>`,
  ].join('');
}

export function sheetEnd(columnCount: number, rowCount: number): string {
  const range = filterRange(columnCount, rowCount).replaceAll('$', '');
  return `</sheetData><autoFilter ref="${range}"/></worksheet>`;
}

export function filterRange(columnCount: number, rowCount: number): string {
  return `$A$1:$${columnLetters(Math.max(columnCount - 1, 0))}$${rowCount + 1}`;
}
