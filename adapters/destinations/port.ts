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
  /** A password or a key was refused. Trying it too often can lock the account. */
  isRefusedSignIn?: boolean;
  /** The fingerprint of a host key that was shown in place of the pinned one. */
  offeredHostKey?: string;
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

export interface FolderConfig {
  type: 'folder';
  /** The setting `EXPORT_DIR`. */
  root: string;
  /** Relative to `root`, or absolute and inside it. */
  path: string;
}

export interface SftpConfig {
  type: 'sftp';
  /** `sftp://user@host:port/path`. The path is absolute, unless it starts with `/~/`. */
  url: string;
  password?: string;
  privateKey?: string;
  /** Of the private key. */
  passphrase?: string;
  /** A SHA256 fingerprint, or a public key line. */
  hostKey: string;
}

export interface S3Config {
  type: 's3';
  /** The endpoint, the bucket and any prefix. */
  url: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

export interface ChatConfig {
  type: 'slack' | 'teams';
  /** A secret: whoever has it can post. */
  url: string;
}

export interface WebhookConfig {
  type: 'webhook';
  url: string;
  secret: string;
}

/** With its secrets. */
export type DestinationConfig = FolderConfig | SftpConfig | S3Config | ChatConfig | WebhookConfig;

/** Each throws a `DestinationError` if the destination fails. */
export interface Transports {
  connect(config: DestinationConfig): Connection;
  /** Writes and removes a small file, or posts a test message. Says in a sentence what it did. */
  testDestination(config: DestinationConfig): Promise<string>;
  /** Goes as far as it can without writing or posting anything. */
  probeDestination(config: DestinationConfig): Promise<void>;
  /** The SHA256 fingerprint of an SFTP server's host key. It does not sign in. */
  readHostKey(url: string): Promise<string>;
  /** What is wrong, by field. It uses no network. */
  checkConfig(config: DestinationConfig): Promise<Record<string, string>>;
}
