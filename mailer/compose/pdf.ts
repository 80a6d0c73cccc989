import { Refusal } from '../../contracts/errors.ts';
import type { Config } from '../../core/config.ts';
import type { Document } from '../../documents/document.ts';
import { pdfOf } from '../../documents/pdf/pdf.ts';

export interface Pdf {
  bytes: Buffer | null;
  warnings: string[];
  /** Why there is none, though the report asks for one. */
  refusal: string | null;
}

export const NO_PDF: Pdf = { bytes: null, warnings: [], refusal: null };

export async function drawPdf(
  { limits }: Config,
  document: Document,
  signal: AbortSignal,
): Promise<Pdf> {
  try {
    return { ...NO_PDF, ...(await pdfOf(document, { maxRows: limits.maxPdfRows, signal })) };
  } catch (error) {
    if (error instanceof Refusal && error.status === 413)
      return { ...NO_PDF, refusal: error.message };
    // A renderer that is busy or has died may do better at the next attempt.
    throw new Error('The PDF could not be made', { cause: error });
  }
}
