/** A part's boundary and headers, with a long file name in them twice. */
export const PART_HEADER_BYTES = 2048;

const LINE = 76;
const LINE_END = 2;

export function base64Bytes(bytes: number): number {
  const letters = 4 * Math.ceil(bytes / 3);
  return letters + LINE_END * Math.ceil(letters / LINE);
}

/** The most that a text takes in a mail, whether it goes as base64 or as quoted-printable. */
export function textBytes(text: string): number {
  const bytes = Buffer.byteLength(text);
  const plain = text.replace(/[^ -<>-~]/g, '').length;
  const quoted = plain + 3 * (bytes - plain);
  const softBreaks = 3 * Math.ceil(quoted / (LINE / 2));
  return Math.max(base64Bytes(bytes), quoted + softBreaks);
}
