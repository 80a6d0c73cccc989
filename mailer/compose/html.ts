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

export function escapeHtml(text: string): string {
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
