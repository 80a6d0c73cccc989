import { MAX_DECIMALS_SHOWN } from '../excel-limits.ts';
import { escapeXml, SPREADSHEET_NAMESPACE, XML_START } from './xml.ts';

/** Indexes into the one list of styles that every workbook has, so that batches share no state. */
export const STYLE = {
  header: 1,
  date: 2,
  seconds: 3,
  milliseconds: 4,
  boolean: 5,
  scientific: 6,
} as const;
const WHOLE_NUMBER_STYLE = 7;

export function decimalsStyle(decimals: number): number {
  return WHOLE_NUMBER_STYLE + Math.min(decimals, MAX_DECIMALS_SHOWN);
}

/** From `STYLE.date` on. Whole numbers get no separators: they are often years or ids. */
const FORMATS = [
  'yyyy-mm-dd',
  'yyyy-mm-dd hh:mm:ss',
  'yyyy-mm-dd hh:mm:ss.000',
  // Without a format, LibreOffice takes a boolean cell for the number 1 or 0.
  '"TRUE";"TRUE";"FALSE"',
  '0.0#############E+00',
  '0',
  ...Array.from({ length: MAX_DECIMALS_SHOWN }, (_, index) => `#,##0.${'0'.repeat(index + 1)}`),
];
const FIRST_CUSTOM_FORMAT = 164;

export const STYLE_COUNT = STYLE.date + FORMATS.length;

function list(tag: string, items: readonly string[]): string {
  return `<${tag} count="${items.length}">${items.join('')}</${tag}>`;
}

export function stylesXml(): string {
  const font = '<sz val="11"/><name val="Calibri"/><family val="2"/>';
  const formats = FORMATS.map((code, index) => ({ code, id: FIRST_CUSTOM_FORMAT + index }));
  const unframed = 'fillId="0" borderId="0"';
  return [
    `${XML_START}<styleSheet xmlns="${SPREADSHEET_NAMESPACE}">`,
    list(
      'numFmts',
      formats.map(({ id, code }) => `<numFmt numFmtId="${id}" formatCode="${escapeXml(code)}"/>`),
    ),
    list('fonts', [`<font>${font}</font>`, `<font><b/>${font}</font>`]),
    list('fills', [
      '<fill><patternFill patternType="none"/></fill>',
      '<fill><patternFill patternType="gray125"/></fill>',
    ]),
    list('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
    list('cellStyleXfs', [`<xf numFmtId="0" fontId="0" ${unframed}/>`]),
    list('cellXfs', [
      `<xf numFmtId="0" fontId="0" ${unframed} xfId="0"/>`,
      `<xf numFmtId="0" fontId="1" ${unframed} xfId="0" applyFont="1"/>`,
      ...formats.map(
        ({ id }) => `<xf numFmtId="${id}" fontId="0" ${unframed} xfId="0" applyNumberFormat="1"/>`,
      ),
    ]),
    list('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    '</styleSheet>',
  ].join('');
}
