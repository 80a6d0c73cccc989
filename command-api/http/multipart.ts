import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import busboy from 'busboy';
import type { Context } from 'koa';
import { z } from 'zod';
import { invalid, Refusal } from '../../contracts/errors.ts';
import { MAX_UPLOAD_BYTES, UPLOAD_EXTENSIONS } from '../../contracts/limits.ts';
import { uploadMessages } from '../../contracts/uploads.ts';
import { parse } from '../../contracts/validation.ts';
import type { SentFile } from '../../core/batches/plan.ts';

interface Parts {
  file?: SentFile;
  fields: Record<string, string>;
}

const MAX_FIELD_BYTES = 1024;
/** Room for the fields and the parts' headers. */
const MAX_BODY_BYTES = MAX_UPLOAD_BYTES + 256 * 1024;
const MAX_NAME_LENGTH = 200;
const DRAIN_MS = 2000;

/** An option in the URL would be overlooked, and `?dryRun=true` would then load the file. */
export const noQuery = z.strictObject({}, 'Send the options as fields of the form, not in the URL');

export function formWithFile(options: z.ZodObject): z.ZodObject {
  return options.extend({ file: z.file() });
}

function tooLarge(): Refusal {
  const message = uploadMessages.fileTooLarge;
  return new Refusal(413, 'too_large', message, { errors: { file: message } });
}

function malformed(): Refusal {
  return invalid({ body: 'The request is not a complete multipart form with a field named file' });
}

/** A name goes into the log, lists and headers. Its end holds the extension, so that part stays. */
function tidyName(name: string): string {
  const characters = [
    ...name.normalize('NFC').replace(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, '_'),
  ];
  return characters.slice(-MAX_NAME_LENGTH).join('').trim();
}

function readParts(request: IncomingMessage, known: string[]): Promise<Parts> {
  return new Promise((resolve, reject) => {
    const parts: Parts = { fields: {} };
    const seen = new Set<string>();
    const limits = { fileSize: MAX_UPLOAD_BYTES + 1, fieldSize: MAX_FIELD_BYTES };
    const parser = busboy({ headers: request.headers, defParamCharset: 'utf8', limits });

    function faultOf(name: string, isFile: boolean): string | undefined {
      if (name !== 'file' && !known.includes(name))
        return `The form takes no field ${name.slice(0, 50)}. Its fields are file, ${known.join(', ')}`;
      if (seen.has(name)) return `${name} is given twice`;
      seen.add(name);
      if (isFile === (name === 'file')) return undefined;
      return isFile ? `${name} must be text, not a file` : uploadMessages.wrongFileType;
    }

    parser.on('field', (name = '', value) => {
      const fault = faultOf(name, false);
      if (fault) reject(invalid({ [name]: fault }));
      else parts.fields[name] = value;
    });
    parser.on('file', (field = '', stream, { filename = '' }) => {
      const name = tidyName(filename);
      const isSheet = UPLOAD_EXTENSIONS.some((ending) => name.toLowerCase().endsWith(ending));
      const fault = faultOf(field, true) ?? (isSheet ? undefined : uploadMessages.wrongFileType);
      if (fault) reject(invalid({ [field]: fault }));
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => chunks.push(chunk));
      stream.on('limit', () => reject(tooLarge()));
      stream.on('error', () => reject(malformed()));
      stream.on('end', () => (parts.file = { name, bytes: Buffer.concat(chunks) }));
    });
    parser.on('error', () => reject(malformed()));
    parser.on('close', () => resolve(parts));

    let received = 0;
    request.on('data', (chunk: Buffer) => {
      received += chunk.length;
      if (received > MAX_BODY_BYTES) reject(tooLarge());
    });
    finished(request).catch(() => reject(malformed()));
    request.pipe(parser);
  });
}

/** Throws away the rest. Many clients read no answer until they have sent all they had. */
async function drain(request: IncomingMessage): Promise<void> {
  request.unpipe().resume();
  await finished(request, { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => {});
}

/** Reads a form with one spreadsheet and some options. An unknown field may be a mistyped one. */
export async function readSheetForm<Options extends z.ZodObject>(
  ctx: Context,
  options: Options,
): Promise<{ file: SentFile; options: z.infer<Options> }> {
  try {
    if (Number(ctx.get('content-length')) > MAX_BODY_BYTES) throw tooLarge();
    if (!ctx.is('multipart/form-data')) throw invalid({ file: uploadMessages.wrongFileType });
    const { file, fields } = await readParts(ctx.req, Object.keys(options.shape));
    if (!file) throw invalid({ file: uploadMessages.wrongFileType });
    return { file, options: parse(options, fields) as z.infer<Options> };
  } catch (error) {
    await drain(ctx.req);
    throw error instanceof Refusal ? error : malformed();
  }
}
