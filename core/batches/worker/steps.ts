import type { Proposal } from '../../../contracts/upload-rules.ts';
import { proposeMapping } from '../../../sheets/propose-mapping.ts';
import type {
  BadRow,
  FileLimits,
  ReadOptions,
  UploadTarget,
} from '../../../sheets/upload-types.ts';
import { commit, read, results, stage } from './batch-steps.ts';

interface Sample {
  bytes: Uint8Array;
  fileName: string;
  options: ReadOptions;
  limits: FileLimits;
}

function propose({ bytes, fileName, options, limits }: Sample): Promise<Proposal> {
  return proposeMapping(bytes, fileName, options, limits);
}

async function template({ mapping, rules, columns }: UploadTarget): Promise<Buffer> {
  const { xlsxTemplate } = await import('../../../sheets/templates/template.ts');
  return xlsxTemplate(mapping, rules, columns);
}

async function rejected(order: { target: UploadTarget; failureLines: Buffer }): Promise<Buffer> {
  const { rejectedWorkbook } = await import('../../../sheets/templates/rejected.ts');
  const blocks = order.failureLines.toString().split('\n').filter(Boolean);
  const rows = blocks.flatMap((block) => JSON.parse(block) as BadRow[]);
  return rejectedWorkbook(order.target, rows);
}

/** All that a worker can be asked. The workbook writer is slow to load, so it waits until needed. */
export const STEPS = { read, stage, commit, results, propose, template, rejected };
export type Steps = typeof STEPS;
