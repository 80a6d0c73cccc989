import type { Limits } from '../contracts/limits.ts';
import type { Cell } from '../contracts/rows.ts';
import type { TableColumn } from '../contracts/tables.ts';
import type {
  DateOrder,
  DecimalMark,
  Detected,
  MappedColumn,
  ShortRows,
  ValidationRule,
} from '../contracts/upload-rules.ts';

export type FileLimits = Pick<Limits, 'maxUnpackedBytes' | 'maxUploadRows' | 'maxUploadColumns'>;

/** The answers that a configuration can save. */
interface Answers {
  encoding?: string;
  dateOrder?: DateOrder;
  decimalMark?: DecimalMark;
}

/** The user's answers about this file. What is left out is detected, or asked about. */
export interface ReadOptions extends Answers {
  sheet?: string;
  shortRows?: ShortRows;
  /**
   * If set, an ambiguous file gets a question or a refused row, and never a guess with a warning.
   */
  strict?: boolean;
  /**
   * The configuration's answers. They were given for all its files, so a file that contradicts one
   * gets a question.
   */
  saved?: Answers;
}

export interface UploadOptions extends ReadOptions {
  roundDecimals: boolean;
  /** The zone of a time that has no offset. A zoned column's values keep any that they have. */
  timeZone: string;
}

/** Where a file's values go. `columns` is the whole table, in any order. */
export interface UploadTarget {
  mapping: MappedColumn[];
  columns: TableColumn[];
  rules: ValidationRule[];
}

export interface UploadInput extends UploadTarget {
  bytes: Uint8Array;
  fileName: string;
  options: UploadOptions;
  limits: FileLimits;
}

/** `row` is the number that the user sees in a spreadsheet. Cells are in mapping order. */
export interface GoodRow {
  row: number;
  cells: Cell[];
}

export interface BadRow {
  row: number;
  error: string;
  /** In mapping order: the canonical value of each cell that could be read, else the file's text. */
  cells: Cell[];
  /** All its values as the file has them, if it is refused as a whole and `cells` mean nothing. */
  misshapen?: string;
}

export interface PreparedUpload {
  detected: Detected;
  warnings: string[];
  /** How many values of the good rows `roundDecimals` changed. */
  rounded: number;
  /** That count for each row, by its number, where it is not zero. */
  roundedIn: Map<number, number>;
  good: GoodRow[];
  bad: BadRow[];
}
