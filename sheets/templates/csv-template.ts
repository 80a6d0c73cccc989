import type { MappedColumn } from '../../contracts/upload-rules.ts';

function csvTitle(title: string): string {
  const guarded = /^[=+\-@\t\r]/.test(title) ? `'${title}` : title;
  return /[",;|\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** The header alone: an example row would be uploaded along with the real ones. */
export function csvTemplate(mapping: MappedColumn[]): Buffer {
  return Buffer.from(`\ufeff${mapping.map(({ title }) => csvTitle(title)).join(',')}\r\n`);
}
