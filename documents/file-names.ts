import type { DocumentFormat } from '../contracts/layout.ts';
import { fillIn, type Variables, variablesIn } from '../contracts/templates.ts';
import type { Document } from './document.ts';
import { variablesOf } from './variables.ts';

/** Together with a section's name and an extension, this stays under most file systems' 255 bytes. */
export const NAME_BYTES = 170;
const SECTION_BYTES = 70;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Names without an extension. */
export interface FileNames {
  /** Of the workbook and the PDF. */
  base: string;
  /** Of each section's CSV file. The first is `base`, so adding a section does not rename it. */
  csv: string[];
}

/** A value from the data must not name a folder, hide the file, or disguise its extension. */
export function safeName(text: string, mostBytes: number): string {
  const plain = text.replace(/[\p{C}/\\:*?"<>|]+/gu, '_').replace(/\s+/g, ' ');
  const { read } = new TextEncoder().encodeInto(plain, new Uint8Array(mostBytes));
  const name = plain.slice(0, read).replace(/^[. ]+|[. ]+$/g, '');
  return RESERVED_ON_WINDOWS.test(name) ? `_${name}` : name;
}

function unknownIn(template: string, variables: Variables): string | undefined {
  return variablesIn(template).find((name) => variables(name) === undefined);
}

export async function fileNameWarnings(
  document: Document,
  template: string | null,
): Promise<string[]> {
  const unknown = template && unknownIn(template, await variablesOf(document));
  if (!unknown) return [];
  return [
    `The file name has {{${unknown}}}, which the query does not give. The usual name is used.`,
  ];
}

/** `usual` is the name without a template, or with one that cannot be filled. */
export async function fileNamesOf(
  document: Document,
  template: string | null,
  usual: string,
): Promise<FileNames> {
  const variables = template ? await variablesOf(document) : null;
  const isUsable = template && variables && unknownIn(template, variables) === undefined;
  const base = (isUsable && safeName(fillIn(template, variables), NAME_BYTES)) || usual;
  return namesFrom(base, document);
}

export function namesFrom(base: string, { parts }: Pick<Document, 'parts'>): FileNames {
  const endings = parts.map(({ name }) => safeName(name, SECTION_BYTES).replaceAll(' ', '_'));
  // The number keeps two sections of one name apart, and the files in order.
  const csv = endings.map((ending, at) => (at === 0 ? base : `${base}_${at + 1}_${ending}`));
  return { base, csv };
}

/** With their extensions, in the order of `formats`. A CSV file holds one section. */
export function fullNames({ base, csv }: FileNames, formats: DocumentFormat[]): string[] {
  return formats.flatMap((format) =>
    (format === 'csv' ? csv : [base]).map((name) => `${name}.${format}`),
  );
}
