import type { Proposal } from '../../../contracts/upload-rules.ts';
import { proposeMapping } from '../../../sheets/propose-mapping.ts';
import type { FileLimits, ReadOptions, UploadTarget } from '../../../sheets/upload-types.ts';
import { decodeFailures } from '../results-file.ts';
import {
  commit,
  endDryRun,
  firstResults,
  holdsBatch,
  read,
  resultsPiece,
  stage,
} from './batch-steps.ts';

interface Sample {
  bytes: Uint8Array;
  fileName: string;
  options: ReadOptions;
  limits: FileLimits;
}

function propose({ bytes, fileName, options, limits }: Sample): Promise<Proposal> {
  return proposeMapping(bytes, fileName, options, limits);
}

async function template(target: UploadTarget): Promise<Buffer> {
  const { xlsxTemplate } = await import('../../../sheets/templates/sheet-layout.ts');
  return xlsxTemplate(target);
}

const failurePieces: Buffer[] = [];

function addFailures(piece: Buffer): void {
  failurePieces.push(piece);
}

/** The workbook of the bad rows that were added. */
async function rejected(target: UploadTarget): Promise<Buffer> {
  const { rejectedWorkbook } = await import('../../../sheets/templates/rejected.ts');
  return rejectedWorkbook(target, decodeFailures(Buffer.concat(failurePieces.splice(0))));
}

/** A worker that has begun a job and not ended it must not be given another. */
export function isMidJob(): boolean {
  return holdsBatch() || failurePieces.length > 0;
}

/** All that a worker can be asked. The workbook writer is slow to load, so it waits until needed. */
export const STEPS = {
  read,
  stage,
  commit,
  endDryRun,
  firstResults,
  resultsPiece,
  propose,
  template,
  addFailures,
  rejected,
};
export type Steps = typeof STEPS;
