import ExcelJS from 'exceljs';

export function csvFile(name: string, ...lines: string[]) {
  return { name, mimeType: 'text/csv', buffer: Buffer.from(lines.join('\r\n')) };
}

export async function workbookFile(name: string, sheets: Record<string, unknown[][]>) {
  const workbook = new ExcelJS.Workbook();
  for (const [title, rows] of Object.entries(sheets)) workbook.addWorksheet(title).addRows(rows);
  const buffer = Buffer.from(await workbook.xlsx.writeBuffer());
  return { name, mimeType: 'application/octet-stream', buffer };
}

/** The first sheet's rows that hold a value. */
export async function rowsOfWorkbook(bytes: Buffer): Promise<unknown[][]> {
  const workbook = await new ExcelJS.Workbook().xlsx.load(new Uint8Array(bytes).buffer);
  const rows: unknown[][] = [];
  workbook.worksheets[0]?.eachRow((row) => rows.push((row.values as unknown[]).slice(1)));
  return rows;
}
