import { SSF } from '@e965/xlsx';
import { type NumberReader, numberReader } from './workbook-cells.ts';
import { elements } from './xml.ts';

/** Built-in formats that files need not spell out: money, and East Asian and Thai dates and times. */
function localFormat(id: number): string {
  const within = (first: number, last: number): boolean => id >= first && id <= last;
  if (within(5, 8) || within(42, 44)) return '#,##0.00';
  if (within(32, 35) || within(75, 76) || within(78, 80)) return 'h:mm:ss';
  if (within(27, 36) || within(50, 58) || within(71, 81)) return 'yyyy-mm-dd';
  return 'General';
}

/** How numbers are read under each cell style, by the style's index. */
export function styleReaders(xml: string, date1904: boolean): NumberReader[] {
  const formats = new Map(Object.entries(SSF.get_table() as Record<string, string>));
  for (const { attributes } of elements(xml, 'numFmt', 'numFmts')) {
    formats.set(attributes.numFmtId ?? '', attributes.formatCode ?? '');
  }
  // Any number of styles can share a format, which is looked at only once.
  const readers = new Map<string, NumberReader>();
  return Array.from(elements(xml, 'xf', 'cellXfs'), (style) => {
    const id = style.attributes.numFmtId ?? '0';
    const reader =
      readers.get(id) ?? numberReader(formats.get(id) ?? localFormat(Number(id)), date1904);
    readers.set(id, reader);
    return reader;
  });
}
