/** Spells what XML cannot hold in the workbook's own way. exceljs would drop it, or write it raw. */
export function escapeCellText(text: string): string {
  return text.replace(
    /_(?=x[\da-fA-F]{4}_)|(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu,
    (found) => `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
}
