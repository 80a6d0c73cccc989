import type { Cell, ResultColumn } from '../../contracts/rows.ts';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

/** Mail programs drop style sheets, so every style is inline. */
const PAGE_STYLE = 'font-family:Segoe UI,Helvetica,Arial,sans-serif;font-size:14px;color:#1f2933';

/** A piece of a mail, in both of its forms. */
export interface Block {
  text: string;
  html: string;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (found) => ENTITIES[found] ?? '');
}

export function paragraph(text: string): Block {
  const lines = escapeHtml(text).replace(/\r?\n/g, '<br>\n');
  return { text, html: `<p style="line-height:1.5">${lines}</p>` };
}

export function aside(text: string): Block {
  return { text, html: `<p style="font-size:13px;color:#52606d">${escapeHtml(text)}</p>` };
}

export function link(label: string, url: string): Block {
  const html = `<p><a href="${escapeHtml(url)}">${escapeHtml(label)}</a></p>`;
  return { text: `${label}: ${url}`, html };
}

export function bodyOf(blocks: Block[]): Block {
  const content = blocks.map(({ html }) => html).join('\n');
  return {
    text: `${blocks.map(({ text }) => text).join('\n\n')}\n`,
    html: `<!doctype html>\n<html><body style="${PAGE_STYLE}">\n${content}\n</body></html>\n`,
  };
}

export const TABLE_ROWS = 10;
export const TABLE_COLUMNS = 12;
const CELL_LENGTH = 80;

const CELL_STYLE = 'padding:6px 12px;border-bottom:1px solid #d9dee3';
const HEAD_STYLE = `${CELL_STYLE};background:#f1f3f5`;

function shown(cell: Cell): string {
  const text = (cell ?? '').slice(0, 4 * CELL_LENGTH);
  const letters = [...text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')];
  const isCut = letters.length > CELL_LENGTH || text.length < (cell?.length ?? 0);
  return isCut ? `${letters.slice(0, CELL_LENGTH).join('')}…` : letters.join('');
}

function asText(lines: string[][], isNumber: boolean[]): string {
  const widths = isNumber.map((_, at) => Math.max(...lines.map((line) => line[at]?.length ?? 0)));
  const pad = (text: string, at: number): string =>
    isNumber[at] ? text.padStart(widths[at] ?? 0) : text.padEnd(widths[at] ?? 0);
  const rule = widths.map((width) => '-'.repeat(width));
  const all = [...lines.slice(0, 1), rule, ...lines.slice(1)];
  return all.map((line) => line.map(pad).join('  ').trimEnd()).join('\n');
}

function asHtml(lines: string[][], isNumber: boolean[]): string {
  const rows = lines.map((line, index) => {
    const [tag, style] = index === 0 ? ['th', HEAD_STYLE] : ['td', CELL_STYLE];
    const cells = line.map((text, at) => {
      const align = isNumber[at] ? 'right' : 'left';
      return `<${tag} align="${align}" style="${style}">${escapeHtml(text)}</${tag}>`;
    });
    return `<tr>${cells.join('')}</tr>`;
  });
  return `<table style="border-collapse:collapse;font-size:13px">\n${rows.join('\n')}\n</table>`;
}

export function table(columns: ResultColumn[], rows: Cell[][]): Block {
  const lines = [columns.map(({ name }) => name), ...rows].map((line) =>
    line.slice(0, TABLE_COLUMNS).map(shown),
  );
  const isNumber = columns
    .slice(0, TABLE_COLUMNS)
    .map(({ type }) => type === 'integer' || type === 'decimal');
  return { text: asText(lines, isNumber), html: asHtml(lines, isNumber) };
}
