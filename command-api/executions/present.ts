import { mayCancel } from '../../contracts/access.ts';
import {
  execution as executionAnswer,
  type Execution as Presented,
  executionMessages,
  sectionsOf,
} from '../../contracts/executions.ts';
import { LOG_RETENTION_DAYS } from '../../contracts/limits.ts';
import { valuesByName } from '../../contracts/parameter-values.ts';
import type { Caller } from '../../core/auth/sessions.ts';
import { readLabels } from '../../core/choices/labels.ts';
import type { Core } from '../../core/core.ts';
import { rowsSoFar } from '../../core/executions/watch.ts';
import { readDetail } from '../../core/runs/results.ts';
import { INTERRUPTED } from '../../core/runs/run-report.ts';
import type { Execution } from '../../domain/executions.ts';
import { exposed } from '../http/present.ts';

const KEPT_MS = LOG_RETENTION_DAYS * 24 * 60 * 60 * 1000;

async function hasFile({ files, clock }: Core, { result, startTime }: Execution): Promise<boolean> {
  if (!result) return false;
  return (
    clock.now() - Date.parse(startTime) < KEPT_MS || (await files.stat(result.fileId)) !== null
  );
}

async function detailOf(core: Core, { failure }: Execution): Promise<string | null> {
  if (!failure) return null;
  return failure.cause === 'interrupted' ? INTERRUPTED : readDetail(core, failure.detailFileId);
}

export async function presentExecution(
  core: Core,
  caller: Caller,
  execution: Execution,
): Promise<Presented> {
  const { id, status, result } = execution;
  const download = (await hasFile(core, execution)) && `/api/reports/executions/${id}/download`;
  return exposed(executionAnswer, {
    ...execution,
    asUserId: execution.asUserId ?? null,
    asUsername: execution.asUsername ?? null,
    isPrivate: execution.isPrivate ?? false,
    parameters: valuesByName(execution.parameters),
    parameterLabels: await readLabels(core, result),
    rowCount: status === 'running' ? await rowsSoFar(core, id) : (result?.rowCount ?? null),
    sections: sectionsOf(result, execution.reportName),
    warnings: result?.warnings ?? [],
    downloadUrl: download ? `${download}?format=csv` : null,
    excelUrl: download ? `${download}?format=xlsx` : null,
    pdfUrl: download ? `${download}?format=pdf` : null,
    error: status === 'failed' ? executionMessages.failed : null,
    errorDetail: await detailOf(core, execution),
    canCancel: status === 'running' && mayCancel(caller.account, execution.startedById),
  });
}
