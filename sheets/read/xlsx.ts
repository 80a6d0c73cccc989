import { posix } from 'node:path';
import type { Grid, GridRow, Source } from './grid.ts';
import { damaged } from './refusals.ts';
import type { Parts } from './unzip.ts';
import { numberReader } from './workbook-cells.ts';
import { type SheetContext, sheetRows } from './xlsx-sheet.ts';
import { sharedStrings } from './xlsx-strings.ts';
import { styleReaders } from './xlsx-styles.ts';
import { attribute, element, elements, isTrue, xmlText } from './xml.ts';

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
  return Array.from(elements(xml, 'Relationship'), (link) => {
    const target = (attribute(link, 'Target') ?? '').replaceAll('\\', '/');
    return {
      id: attribute(link, 'Id'),
      type: posix.basename(attribute(link, 'Type') ?? ''),
      path: posix.resolve('/', dir, target).slice(1).toLowerCase(),
    };
  });
}

/**
 * Reads an XLSX package, or gives undefined for a zip file of another kind. SheetJS is not used for
 * this format: it turns a formula with no saved result into 0, passes every number through a float,
 * and takes several times the time and memory.
 */
export function readXlsx(parts: Parts): Source | undefined {
  const main = linksOf(parts, '').find((link) => link.type === 'officeDocument');
  const path = main?.path ?? 'xl/workbook.xml';
  const workbook = path.endsWith('.xml') ? partText(parts, path) : '';
  const sheets = [...elements(workbook, 'sheet')];
  if (sheets.length === 0) return undefined;

  const links = linksOf(parts, path);
  const linked = (type: string): string =>
    partText(
      parts,
      links.find((link) => link.type === type)?.path ?? `xl/${type.toLowerCase()}.xml`,
    );
  const date1904 = isTrue(attribute(element(workbook, 'workbookPr'), 'date1904'));
  const context: SheetContext = {
    strings: sharedStrings(linked('sharedStrings')),
    styles: styleReaders(linked('styles'), date1904),
    unstyled: numberReader('General', date1904),
    uncalculated: isTrue(attribute(element(workbook, 'calcPr'), 'fullCalcOnLoad')),
  };

  const grids = sheets.flatMap((sheet, index): Grid[] => {
    const name = attribute(sheet, 'name') ?? `Sheet${index + 1}`;
    const link = links.find(({ id }) => id === attribute(sheet, 'id'));
    if (link && link.type !== 'worksheet') return [];
    if (!link || !parts.has(link.path)) throw damaged(`the sheet "${name}" is missing`);
    let xml: string | undefined;
    const rows = (most: number): GridRow[] => {
      xml ??= partText(parts, link.path);
      return sheetRows(xml, context, most);
    };
    const hidden = /hidden/i.test(attribute(sheet, 'state') ?? '');
    return [{ sheet: name, hidden, head: rows, rows }];
  });
  return { format: 'xlsx', date1904, warnings: [], grids };
}
