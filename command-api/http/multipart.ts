import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import busboy from 'busboy';
import type { Context } from 'koa';
import { z } from 'zod';
import { invalid, Refusal } from '../../contracts/errors.ts';
import { MAX_UPLOAD_BYTES, UPLOAD_EXTENSIONS } from '../../contracts/limits.ts';
import { uploadMessages } from '../../contracts/uploads.ts';
import type { SentFile } from '../../core/batches/plan.ts';
import type { Api } from '../api.ts';
import { expectedBytes, inTime } from './receive.ts';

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
const noQuery = z.strictObject({}, 'Send the options as fields of the form, not in the URL');

interface SheetForm<Options> {
  query: typeof noQuery;
  formFields: string[];
  body: z.ZodType<Options & { file: SentFile }>;
  documentedBody: z.ZodType;
}

/** The part of a route's declaration by which it takes one spreadsheet and some options. */
export function sheetForm<Options extends z.ZodObject>(
  options: Options,
): SheetForm<z.infer<Options>> {
  return {
    query: noQuery,
    formFields: Object.keys(options.shape),
    body: z.intersection(options, z.object({ file: z.custom<SentFile>() })),
    documentedBody: options.extend({ file: z.file() }),
  };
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

function readParts(request: IncomingMessage, known: string[], maxBytes: number): Promise<Parts> {
  return new Promise((resolve, reject) => {
    const parts: Parts = { fields: {} };
    let bytes = Buffer.alloc(0);
    const seen = new Set<string>();
    const limits = { fileSize: MAX_UPLOAD_BYTES + 1, fieldSize: MAX_FIELD_BYTES };
    const parser = busboy({ headers: request.headers, defParamCharset: 'utf8', limits });

    /** The rest of the body may be long in coming, and the file must not be held meanwhile. */
    function refuse(refusal: Refusal): void {
      bytes = Buffer.alloc(0);
      parts.file = undefined;
      reject(refusal);
    }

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
      if (fault) refuse(invalid({ [name]: fault }));
      else parts.fields[name] = value;
    });
    parser.on('file', (field = '', stream, { filename = '' }) => {
      const name = tidyName(filename);
      const isSheet = UPLOAD_EXTENSIONS.some((ending) => name.toLowerCase().endsWith(ending));
      const fault = faultOf(field, true) ?? (isSheet ? undefined : uploadMessages.wrongFileType);
      stream.on('error', () => refuse(malformed()));
      if (fault) return refuse(invalid({ [field]: fault }));
      // One buffer takes what was reserved for it. A list of small pieces would take far more.
      bytes = Buffer.allocUnsafe(maxBytes);
      let size = 0;
      stream.on('data', (chunk: Buffer) => (size += chunk.copy(bytes, size)));
      stream.on('limit', () => refuse(tooLarge()));
      stream.on('end', () => (parts.file = { name, bytes: bytes.subarray(0, size) }));
    });
    parser.on('error', () => refuse(malformed()));
    parser.on('close', () => resolve(parts));

    let received = 0;
    request.on('data', (chunk: Buffer) => {
      received += chunk.length;
      if (received > MAX_BODY_BYTES) refuse(tooLarge());
    });
    finished(request).catch(() => refuse(malformed()));
    request.pipe(parser);
  });
}

/** Throws away the rest. Many clients read no answer until they have sent all they had. */
async function drain(request: IncomingMessage): Promise<void> {
  request.unpipe().resume();
  await finished(request, { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => {});
}

/** Reads a form with one spreadsheet and some options. An unknown field may be a mistyped one. */
export async function readSheetForm(
  { config, memory }: Api,
  ctx: Context,
  known: string[],
): Promise<Record<string, string | SentFile>> {
  try {
    if (Number(ctx.get('content-length')) > MAX_BODY_BYTES) throw tooLarge();
    if (!ctx.is('multipart/form-data')) throw invalid({ file: uploadMessages.wrongFileType });
    const bytes = expectedBytes(ctx, MAX_BODY_BYTES);
    await memory.reserve(ctx, 'maxHeldUploadBytes', bytes);
    const { file, fields } = await inTime(ctx, config.limits, readParts(ctx.req, known, bytes));
    if (!file) throw invalid({ file: uploadMessages.wrongFileType });
    return { ...fields, file };
  } catch (error) {
    await drain(ctx.req);
    throw error instanceof Refusal ? error : malformed();
  }
}
