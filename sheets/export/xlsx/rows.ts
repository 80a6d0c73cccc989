import type { ResultColumn } from '../../../contracts/rows.ts';
import { cellEnd, isNullCell, LF } from '../../row-file/lines.ts';
import { ByteSink, tag } from '../byte-sink.ts';
import { checkRowEnd, validUtf8 } from '../row-checks.ts';
import { putText, TYPED_WRITERS } from './cells.ts';
import { columnLetters } from './xml.ts';

export interface XlsxTask {
  bytes: Uint8Array;
  columns: ResultColumn[];
  /** The sheet's own number for the first of these rows. */
  firstRow: number;
}

const ROW_START = tag('<row r="');
const ROW_START_END = tag('">');
const ROW_END = tag('</row>');
/** More than the tags, reference and date serial of any one cell or row. */
const ROOM_FOR_TAGS = 128;

const sink = new ByteSink();

/** Rows as a sheet's XML, from bytes to bytes. The next call overwrites the result. */
export function xlsxRows({ bytes, columns, firstRow }: XlsxTask): Buffer {
  const rows = validUtf8(bytes);
  const plans = columns.map(({ type, scale = 0 }, index) => ({
    opening: tag(`<c r="${columnLetters(index)}`),
    putTyped: TYPED_WRITERS[type],
    scale: Math.max(scale, 0),
  }));
  // A batch that failed may have left bytes behind.
  sink.take();
  let start = 0;
  for (let row = firstRow; start < rows.length; row++) {
    const rowNumber = String(row);
    sink.reserve(ROOM_FOR_TAGS);
    sink.putTag(ROW_START);
    sink.putAscii(rowNumber);
    sink.putTag(ROW_START_END);
    let cells = 0;
    let end: number;
    do {
      end = cellEnd(rows, start);
      const plan = plans[cells++];
      if (plan && !isNullCell(rows, start, end)) {
        sink.reserve(end - start + ROOM_FOR_TAGS);
        sink.putTag(plan.opening);
        sink.putAscii(rowNumber);
        if (!plan.putTyped?.(sink, rows, start, end, plan.scale)) putText(sink, rows, start, end);
      }
      start = end + 1;
    } while ((rows[end] ?? LF) !== LF);
    checkRowEnd(cells, columns.length);
    sink.reserve(ROOM_FOR_TAGS);
    sink.putTag(ROW_END);
  }
  return sink.take();
}
