export interface OutgoingFile {
  /** With its extension, and without a folder. It may be made from data. */
  name: string;
  contentType: string;
  /** Makes the file anew on each call. Its size is not known beforehand, and may be gigabytes. */
  open(): Promise<AsyncIterable<Uint8Array> | Uint8Array[]>;
}

/** A report, or one key's share of a report that is split. Each destination takes what it can. */
export interface Message {
  /** The same on every attempt, so that a receiver can recognise a repeat. */
  id: string;
  deliveryId: string;
  reportId: string;
  reportName: string;
  startDate: string;
  endDate: string;
  /** Whose share it is. `null` if the report is not split. */
  key: string | null;
  /** The mail's, filled in. */
  subject: string;
  /** The headline figures, formatted. */
  figures: { label: string; value: string }[];
  sections: { title: string; rowCount: number }[];
  warnings: string[];
  /** To the delivery in Almanac. */
  link: string;
  files: OutgoingFile[];
}

interface Circumstances {
  /** Another attempt may do better. */
  temporary: boolean;
  /** The other side's own words, and the name of a file. Only admins see it. */
  detail?: string;
  /** How long the other side asked to be left alone. */
  retryAfterMs?: number;
}

/** Its message goes into the event log, so it holds no secret, address, host or file name. */
export class DestinationError extends Error {
  override name = 'DestinationError';
  readonly circumstances: Circumstances;

  constructor(message: string, circumstances: Circumstances) {
    super(message);
    this.circumstances = circumstances;
  }
}

/**
 * One attempt's way to a destination. It connects when it is first used, and no call waits for ever.
 * A failure of the destination is a `DestinationError`. One of `open` is thrown as it is.
 */
export interface Connection {
  /** A file appears whole or not at all, and takes the place of one of its name. */
  send(message: Message, signal: AbortSignal): Promise<void>;
  /** Never throws. */
  close(): Promise<void>;
}
