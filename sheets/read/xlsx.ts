import { posix } from 'node:path';
import { type Range, SSF } from '@e965/xlsx';
import { budget } from './budget.ts';
import type { CountBytes, Grid, GridRow, Source } from './grid.ts';
import { markMerges } from './merges.ts';
import { checkSheetCount, damaged, quoted } from './refusals.ts';
import { type Parts, unpacksTooFar } from './unzip.ts';
import { numberReader, type NumberReader } from './workbook-cells.ts';
import { mergedRanges, richText, type SheetContext, sheetRows } from './xlsx-sheet.ts';
import { elements, firstElement, isTrue, xmlText } from './xml.ts';

interface Link {
  id: string | undefined;
  /** The last word of the type, which strict and transitional workbooks share. */
  type: string;
  path: string;
}

function partText(parts: Parts, path: string): string {
  const part = parts.get(path);
  return part ? xmlText(part) : '';
}

function linksOf(parts: Parts, path: string): Link[] {
  const { dir, base } = posix.parse(path);
  const xml = partText(parts, posix.join(dir, '_rels', `${base}.rels`));
  return Array.from(elements(xml, 'Relationship'), ({ attributes }) => {
    const target = (attributes.Target ?? '').replaceAll('\\', '/');
    return {
      id: attributes.Id,
      type: posix.basename(attributes.Type ?? ''),
      path: posix.resolve('/', dir, target).slice(1).toLowerCase(),
    };
  });
}

/**
 * Reads an XLSX package, or gives undefined for a zip file of another kind. SheetJS is not used for
 * this format: it turns a formula with no saved result into 0, passes every number through a float,
 * and takes several times the time and memory.
 */
export function readXlsx(parts: Parts, maxBytes: number): Source | undefined {
  const main = linksOf(parts, '').find((link) => link.type === 'officeDocument');
  const path = main?.path ?? 'xl/workbook.xml';
  const workbook = path.endsWith('.xml') ? partText(parts, path) : '';
  const sheets = [...elements(workbook, 'sheet')];
  if (sheets.length === 0) return undefined;
  checkSheetCount(sheets.length);

  const links = linksOf(parts, path);
  const linked = (type: string): string =>
    partText(
      parts,
      links.find((link) => link.type === type)?.path ?? `xl/${type.toLowerCase()}.xml`,
    );
  const date1904 = isTrue(firstElement(workbook, 'workbookPr')?.attributes.date1904);
  const context: SheetContext = {
    strings: Array.from(elements(linked('sharedStrings'), 'si'), richText),
    styles: styleReaders(linked('styles'), date1904),
    unstyled: numberReader('General', date1904),
    uncalculated: isTrue(firstElement(workbook, 'calcPr')?.attributes.fullCalcOnLoad),
  };

  const linksById = new Map(links.toReversed().map((link) => [link.id, link]));
  // Several sheets can name one part, which is then read for each.
  const countPartBytes = budget(maxBytes, () => unpacksTooFar(maxBytes));
  const grids = sheets.flatMap(({ attributes }, index): Grid[] => {
    const name = attributes.name ?? `Sheet${index + 1}`;
    const link = linksById.get(attributes.id);
    if (link && link.type !== 'worksheet') return [];
    const part = link && parts.get(link.path);
    if (!part) throw damaged(`the sheet ${quoted(name)} is missing`);
    countPartBytes(part.length);
    let xml: string | undefined;
    let merges: Range[] | undefined;
    const rows = (most: number, countBytes: CountBytes): GridRow[] => {
      xml ??= xmlText(part);
      merges ??= mergedRanges(xml);
      return markMerges(sheetRows(xml, context, most, countBytes), merges, countBytes);
    };
    const hidden = /hidden/i.test(attributes.state ?? '');
    return [{ sheet: name, hidden, head: rows, rows }];
  });
  return { format: 'xlsx', date1904, warnings: [], grids };
}

/** Built-in formats that files need not spell out: money, and East Asian and Thai dates and times. */
function localFormat(id: number): string {
  const within = (first: number, last: number): boolean => id >= first && id <= last;
  if (within(5, 8) || within(42, 44)) return '#,##0.00';
  if (within(32, 35) || within(75, 76) || within(78, 80)) return 'h:mm:ss';
  if (within(27, 36) || within(50, 58) || within(71, 81)) return 'yyyy-mm-dd';
  return 'General';
}

/** How numbers are read under each cell style, by the style's index. */
function styleReaders(xml: string, date1904: boolean): NumberReader[] {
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
