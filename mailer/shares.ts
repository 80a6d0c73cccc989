// What a delivery sends: its whole result, or a share of it for each key.
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import { filesOf } from '../contracts/executions.ts';
import { isSplit } from '../contracts/reports.ts';
import { isFromData } from '../contracts/splits.ts';
import type { Core } from '../core/core.ts';
import { storedDocument } from '../core/runs/document.ts';
import { addressKey, isShared } from '../core/splits/keys.ts';
import type { OpenList } from '../core/splits/list.ts';
import { splitRows } from '../core/splits/rows.ts';
import { emptyShare, hasRows, type Share, type Split } from '../core/splits/shares.ts';
import type { Document } from '../documents/document.ts';
import { sheetWarningsOf, warningsOf } from '../documents/warnings.ts';
import { listRecipients } from './from-data/list.ts';
import type { Job } from './job.ts';
import { askedOf, splitOf, type Stored } from './rows.ts';

/** The rows of one mail. A mail is made from these alone, so it cannot show anyone else's. */
export interface OpenShare {
  /** `null` if the report is not split. */
  key: string | null;
  to: string[];
  hasRows: boolean;
  bytes: number;
  /** A document remembers its rows and totals, so each is made only when it is needed. */
  document(): Document;
  warningsOf(document: Document): Promise<string[]>;
}

export interface Shares {
  definition: AutoMailDefinition;
  /** For recipients from the data, in the order of their list. */
  all: OpenShare[];
  recipients: OpenList | null;
  close(): Promise<void>;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

function wholeShare({ result }: Stored, document: Document): OpenShare {
  return {
    key: null,
    to: [],
    hasRows: filesOf(result).some(({ rowCount }) => rowCount > 0),
    bytes: sum(filesOf(result).map(({ bytes }) => bytes)),
    document: () => document,
    warningsOf: async () => result.warnings,
  };
}

/** A test shows its sender their own rows. If the recipients come from the data, it shows the first mail. */
async function testShare(
  core: Core,
  job: Job,
  stored: Stored,
  planned: Split | null,
): Promise<Share[]> {
  const to = job.delivery().recipients.map(({ address }) => address);
  const split =
    planned && isFromData(stored.definition) ? planned : await splitOf(core, stored, to);
  const [share = emptyShare('', to, stored.definition.sections.length)] = split.shares;
  return [{ ...share, to, cc: [] }];
}

/**
 * Those of the report as it was, and those whom a resend adds. Each keeps the spelling under which
 * the delivery knows its address.
 */
async function listedShares(
  core: Core,
  job: Job,
  stored: Stored,
  planned: Split | null,
): Promise<Share[]> {
  const spellings = new Map(
    job.delivery().recipients.map(({ address }) => [addressKey(address), address]),
  );
  const { shares } =
    planned ?? (await splitOf(core, stored, [...stored.definition.mailTo, ...spellings.values()]));
  return shares.map((share) => ({ ...share, to: [spellings.get(share.key) ?? share.to[0] ?? ''] }));
}

/** `planned` spares a pass over the rows. `null` if the claim was lost. The caller closes them. */
export async function openShares(
  core: Core,
  job: Job,
  stored: Stored,
  planned: Split | null,
): Promise<Shares | null> {
  const { result, definition } = stored;
  const whole = await storedDocument(core, askedOf(job, definition), result);
  if (!isSplit(definition))
    return {
      definition,
      all: [wholeShare(stored, whole)],
      recipients: null,
      close: async () => {},
    };

  const { fromData, trigger } = job.delivery();
  const recipients = fromData ? await listRecipients(core, job, stored, planned) : null;
  if (fromData && !recipients) return null;
  const shares =
    recipients?.list.shares ??
    (await (trigger === 'test' ? testShare : listedShares)(core, job, stored, planned));
  const rows = await splitRows(whole.parts, definition, shares);
  const sharedBytes = sum(
    definition.sections.map((section, at) =>
      isShared(section, at) ? (filesOf(result)[at]?.bytes ?? 0) : 0,
    ),
  );
  // The result's warnings count everyone's rows.
  const ofSheet = result.warnings.length > 0 ? sheetWarningsOf : () => [];
  const ownWarnings = (document: Document): Promise<string[]> =>
    warningsOf(document, definition.fileName, ofSheet);
  const all = shares.map((share, place) => ({
    key: share.key,
    to: share.to,
    hasRows: hasRows(share),
    bytes: sharedBytes + sum(share.bytes),
    document: () => ({ ...whole, parts: rows.partsOf(place) }),
    warningsOf: ownWarnings,
  }));
  return { definition, all, recipients, close: rows.close };
}
