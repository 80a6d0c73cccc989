import { MAX_UPLOAD_BYTES, UPLOAD_EXTENSIONS } from '../../contracts/limits.ts';
import { uploadMessages } from '../../contracts/uploads.ts';

/** Why a file is not worth sending, if it is not. */
export function fileProblem(file: File): string | null {
  const name = file.name.toLowerCase();
  if (!UPLOAD_EXTENSIONS.some((extension) => name.endsWith(extension)))
    return uploadMessages.wrongFileType;
  return file.size > MAX_UPLOAD_BYTES ? uploadMessages.fileTooLarge : null;
}

export function formWith(
  file: File,
  fields: Record<string, string | boolean | undefined>,
): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) form.set(name, String(value));
  }
  form.set('file', file);
  return form;
}
