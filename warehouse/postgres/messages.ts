import { checkRowSize } from '../query/limits.ts';
import { GAP, keptEnds, MAX_MESSAGE_LENGTH } from '../shorten.ts';

/** A letter for the kind of message, and a length that counts itself and the body. */
export const HEADER_BYTES = 5;

const code = (letter: string): number => letter.charCodeAt(0);
export const KIND = {
  backendKey: code('K'),
  dataRow: code('D'),
  error: code('E'),
  notice: code('N'),
  notification: code('A'),
  parameterStatus: code('S'),
};

/** The largest such message describes a result's columns, and takes at most 140 KB. */
const MAX_OTHER_BYTES = 1024 * 1024;
const NOT_POSTGRES = 'The server sent a message that PostgreSQL would not. Check the host and port';
const NOTHING = Buffer.alloc(0);

/** Takes a message's body as it arrives, and at its end gives the message to pass on, if any. */
interface Receiver {
  add(bytes: Buffer): void;
  finish(): Buffer | undefined;
}

const DISCARD: Receiver = { add: () => undefined, finish: () => undefined };

export function message(kind: number, body: Buffer = NOTHING): Buffer {
  const header = Buffer.of(kind, 0, 0, 0, 0);
  header.writeUInt32BE(body.length + 4, 1);
  return Buffer.concat([header, body]);
}

/** The size of the message that starts here, with its header. */
export function sizeAt(data: Buffer, at: number): number {
  return 1 + data.readUInt32BE(at + 1);
}

/**
 * Regroups reads from the server into blocks of whole messages, each of a bounded size. A message's
 * header decides, before its body is held: errors are shortened, what the server says unasked is
 * dropped, and anything else that is too large throws. Only messages that span two reads are copied,
 * and nothing of a read is referred to after it, so the caller may reuse its buffer.
 */
export function boundedMessages(): (piece: Buffer) => Generator<Buffer> {
  let halfHeader: Buffer = NOTHING;
  let receiver: Receiver | undefined;
  let missing = 0;

  return function* (piece) {
    let rest = halfHeader.length ? Buffer.concat([halfHeader, piece]) : piece;
    halfHeader = NOTHING;
    for (;;) {
      if (receiver) {
        const taken = rest.subarray(0, missing);
        receiver.add(taken);
        missing -= taken.length;
        if (missing > 0) return;
        const finished = receiver.finish();
        receiver = undefined;
        rest = rest.subarray(taken.length);
        if (finished) yield finished;
      }
      const end = endOfOrdinary(rest);
      if (end > 0) yield rest.subarray(0, end);
      if (end + HEADER_BYTES > rest.length) {
        halfHeader = Buffer.from(rest.subarray(end));
        return;
      }
      receiver = receiverFor(rest.subarray(end, end + HEADER_BYTES));
      missing = sizeAt(rest, end) - HEADER_BYTES;
      rest = rest.subarray(end + HEADER_BYTES);
    }
  };
}

/** Messages that the server sends without being asked. Neither Almanac nor pg needs them. */
function isUnasked(kind: number | undefined): boolean {
  return kind === KIND.notice || kind === KIND.notification || kind === KIND.parameterStatus;
}

/** Where the leading messages end that are whole, and can be passed on as they are. */
function endOfOrdinary(data: Buffer): number {
  let end = 0;
  while (end + HEADER_BYTES <= data.length) {
    const kind = data[end];
    const size = sizeAt(data, end);
    const isWhole = size >= HEADER_BYTES && end + size <= data.length;
    if (!isWhole || size > MAX_OTHER_BYTES || kind === KIND.error || isUnasked(kind)) break;
    end += size;
  }
  return end;
}

function receiverFor(header: Buffer): Receiver {
  const kind = header[0];
  const size = sizeAt(header, 0);
  if (size < HEADER_BYTES) throw new Error(NOT_POSTGRES);
  if (isUnasked(kind)) return DISCARD;
  if (kind === KIND.error) {
    const fields = readErrorFields();
    return { add: fields.add, finish: () => message(kind, fields.body()) };
  }
  if (kind === KIND.dataRow) checkRowSize(size);
  else if (size > MAX_OTHER_BYTES) throw new Error(NOT_POSTGRES);

  const whole = Buffer.allocUnsafe(size);
  let filled = header.copy(whole);
  return { add: (bytes) => void (filled += bytes.copy(whole, filled)), finish: () => whole };
}

/** Small enough that a message and its hint, or its detail, are not shortened a second time. */
const MAX_FIELD_BYTES = MAX_MESSAGE_LENGTH / 2 - 10;
const KEPT = keptEnds(MAX_FIELD_BYTES);
const END = Buffer.of(0);

interface ErrorFields {
  add(bytes: Buffer): void;
  /** The body of the same error, with each long field shortened. */
  body(): Buffer;
}

/**
 * Reads the body of an ErrorResponse as it arrives, and holds only both ends of each field. A field
 * is a letter and a text that ends in a zero byte. Any of them can be a gigabyte of quoted data.
 */
function readErrorFields(): ErrorFields {
  const fields = new Map<number | undefined, Buffer>();
  let head: Buffer = NOTHING;
  let tail: Buffer = NOTHING;
  let size = 0;

  function extend(bytes: Buffer): void {
    const room = MAX_FIELD_BYTES - head.length;
    if (room > 0) head = Buffer.concat([head, bytes.subarray(0, room)]);
    tail = Buffer.concat([tail, bytes.subarray(-KEPT.tail)]).subarray(-KEPT.tail);
    size += bytes.length;
  }

  function endField(): void {
    if (size > 0) fields.set(head[0], size > MAX_FIELD_BYTES ? joinEnds(head, tail) : head);
    [head, tail, size] = [NOTHING, NOTHING, 0];
  }

  return {
    add(bytes) {
      let start = 0;
      for (let end; (end = bytes.indexOf(0, start)) >= 0; start = end + 1) {
        extend(bytes.subarray(start, end));
        endField();
      }
      extend(bytes.subarray(start));
    },
    body: () => Buffer.concat([...[...fields.values()].flatMap((field) => [field, END]), END]),
  };
}

/** Drops the pieces of any character that a cut went through. */
function joinEnds(head: Buffer, tail: Buffer): Buffer {
  const start = head.toString('utf8', 0, KEPT.head).replace(/\ufffd$/, '');
  return Buffer.from(start + GAP + tail.toString().replace(/^\ufffd+/, ''));
}
