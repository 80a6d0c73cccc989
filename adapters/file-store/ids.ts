const SEGMENT = /^(?!\.+$)[\w.-]{1,200}$/;

/** A segment of dots alone is ruled out, so no id can name anything outside the store. */
export function isFileId(id: string): boolean {
  return id.split('/').every((segment) => SEGMENT.test(segment));
}

export function checkFileId(id: string): void {
  if (!isFileId(id)) throw new Error(`${JSON.stringify(id)} is no valid file id`);
}

/** Writing the same bytes again is a harmless retry. Other bytes would change the file. */
export function checkRepeat(id: string, storedSha256: string, sha256: string): void {
  if (storedSha256 !== sha256) throw new Error(`File ${id} already exists with other content`);
}
