const KB = 1024;
const MB = 1024 * KB;

/** Limits that no setting changes. */
export const MIN_PASSWORD_LENGTH = 6;
/** A report's `maxRangeDays`: what it is by default, and the most that it can be. */
export const DEFAULT_RANGE_DAYS = 365;
export const MAX_RANGE_DAYS = 36_525;
export const MAX_UPLOAD_BYTES = 10 * MB;
export const MAX_UPLOAD_SHEETS = 10_000;
/** Of an uploaded value, and of a message about one, where an answer or the log repeats it. */
export const MAX_SHOWN_VALUE_LENGTH = 500;
export const MAX_SHOWN_MESSAGE_LENGTH = 2000;
/** Of each of the two lists of rows in a batch's answer. */
export const MAX_LISTED_BYTES = 8 * MB;
export const UPLOAD_EXTENSIONS = ['.xlsx', '.xls', '.csv'];
export const LOG_RETENTION_DAYS = 30;
export const DEFAULT_PAGE_SIZE = 100;
export const MAX_PAGE_SIZE = 1000;
/** Of a preview or a page of result rows, which is held in memory. */
export const MAX_PAGE_BYTES = 16 * MB;
export const PREVIEW_ROWS = 100;
/** Of each section, in the preview of a whole document. */
export const DOCUMENT_PREVIEW_ROWS = 10_000;
export const MAX_SECTIONS = 20;
export const MAX_LAYOUT_COLUMNS = 500;
/** Of all a report's sections without their queries, as JSON. An event holds them twice. */
export const MAX_LAYOUT_BYTES = 100 * KB;
export const MAX_PIVOT_COLUMNS = 200;
/** A pivot is held in memory. These bound its rows times its columns, and its rows' own text. */
export const MAX_PIVOT_CELLS = 250_000;
export const MAX_PIVOT_BYTES = 8 * MB;
export const MAX_CHART_POINTS = 1000;
export const MAX_CHART_SERIES = 12;
/** Of one attribute, and of one parameter that takes a list. */
export const MAX_LIST_VALUES = 1000;
/** Of a query that gives a parameter's choices. They are held in memory. */
export const MAX_CHOICES = 100_000;
export const MAX_CHOICES_BYTES = 16 * MB;
/** Of the choices that match a search. */
export const LISTED_CHOICES = 100;
export const MAX_ATTRIBUTES = 50;
export const MAX_ATTRIBUTE_BYTES = 100 * KB;
export const MAX_GROUP_MEMBERS = 20_000;
export const MAX_REPORT_GROUPS = 50;
export const MAX_REPORT_DESTINATIONS = 10;
/** Of one cell that gives a mail's recipients or its copies, and of one that gives its key. */
export const MAX_CELL_ADDRESSES = 50;
export const MAX_KEY_LENGTH = 500;
/** Of the keys whose rows go to nobody. Their rows are all counted. */
export const LISTED_UNMATCHED_KEYS = 20_000;
export const MAX_CHOSEN_RECIPIENTS = 1000;
export const MAX_WAIT_HOURS = 31 * 24;
export const MAX_FOLDER_DEPTH = 10;
/** These three bound a change to what one append holds, so that it is made whole or not at all. */
export const MAX_MEMBER_CHANGES = 1000;
export const MAX_MOVED_ITEMS = 200;
export const MAX_SHARED_WITH = 200;

/** Limits that an operator can change. Each has a setting named after it: `MAX_QUERY_ROWS`. */
export const DEFAULT_LIMITS = {
  maxUnpackedBytes: 150 * MB,
  maxUploadRows: 1_000_000,
  maxUploadColumns: 1000,
  maxUploadSeconds: 300,
  maxUploadMemoryBytes: 1024 * MB,
  maxConcurrentUploads: 2,
  maxJsonBytes: 512 * KB,
  maxConnections: 2000,
  maxBodySeconds: 300,
  maxStallSeconds: 60,
  maxHeldJsonBytes: 32 * MB,
  maxHeldUploadBytes: 320 * MB,
  maxHeldDownloadBytes: 192 * MB,
  maxHeldAnswerBytes: 128 * MB,
  maxSqlBytes: 100 * KB,
  maxQuerySeconds: 600,
  maxQueryRows: 5_000_000,
  maxResultBytes: 2048 * MB,
  maxGridBytes: 8192 * MB,
  maxConcurrentQueries: 8,
  maxWaitingRuns: 200,
  maxPdfRows: 5000,
  maxLogLines: 1_000_000,
  maxMailBytes: 20 * MB,
  maxMailRecipients: 500,
  maxBurstMails: 20_000,
  waitPollSeconds: 300,
  maxFailedSignIns: 10,
  maxFailedUsernames: 50,
  maxWaitingPasswords: 400,
  maxRegistrations: 30,
  maxResetMails: 5,
  throttleWindowMinutes: 15,
  sessionIdleMinutes: 12 * 60,
  resetLinkMinutes: 60,
};
export type Limits = typeof DEFAULT_LIMITS;

const HOUR_MS = 60 * 60_000;

/** How Almanac tells a wrong clock from a right one. */
export const CLOCK = {
  /** Clocks that differ by no more than this count as in step. */
  toleranceMs: 5 * 60_000,
  /** A longer silence than a daily schedule leaves. The clock may have leapt over it. */
  leapMs: 36 * HOUR_MS,
  /** How long a clock that has jumped may still turn out to be wrong. */
  doubtMs: 24 * HOUR_MS,
  /** How long health tells of a jump. */
  warningMs: 7 * 24 * HOUR_MS,
  /** How many stretches of wrong time are told apart. Beyond that, neighbours are merged. */
  mostCorrections: 500,
  /** How many jumps that only the log shows are put on record in an hour. */
  foundJumpsPerHour: 6,
};

/** `maxQueryRows` is set by `MAX_QUERY_ROWS`. */
export function settingFor(limit: string): string {
  return limit.replace(/[A-Z]/g, '_$&').toUpperCase();
}
