import type { BatchEvent } from '../../../contracts/batches.ts';
import { type ExecutionEvent, filesOf, type StoredResult } from '../../../contracts/executions.ts';
import {
  ALL,
  type ResolvedParameters,
  type ResolvedValue,
} from '../../../contracts/parameter-values.ts';
import {
  counted,
  type Entry,
  listed,
  named,
  type NamedResource,
  type Sentences,
  settings,
} from './entry.ts';

function instant({ reportId, reportName }: ExecutionEvent['data']): NamedResource {
  return { resourceType: 'instant_report', resourceId: reportId, resourceName: reportName };
}

function upload({ uploadId, uploadName }: BatchEvent['data']): NamedResource {
  return { resourceType: 'master_upload', resourceId: uploadId, resourceName: uploadName };
}

export function told(before: string, resource: NamedResource, after = ''): Entry {
  return { summary: `${before} ${named(resource)}${after}`, resource };
}

export function given(parameters: ResolvedParameters): Record<string, ResolvedValue> {
  return Object.fromEntries(parameters.map(({ name, value }) => [`:${name}`, value ?? ALL]));
}

function rowsOf(result: StoredResult): string {
  const files = filesOf(result);
  const rows = counted(
    files.reduce((sum, { rowCount }) => sum + rowCount, 0),
    'row',
  );
  return files.length > 1 ? `${rows} in ${files.length} sections` : rows;
}

const RUN_FAILURES = {
  query: 'the database refused the query',
  limit: 'it went over a limit',
  unreachable: 'the database was unreachable',
  interrupted: 'it was interrupted',
  fault: 'the server had a fault',
};

const BATCH_ENDS = {
  completed: ['completed', 'success'],
  completed_with_errors: ['completed with errors', 'warning'],
  rejected: ['was rejected', 'error'],
  failed: ['failed', 'error'],
} as const;

export const runSentences: Sentences<ExecutionEvent['type'] | BatchEvent['type']> = {
  ExecutionStarted({ data }, who) {
    const as = data.asUsername ? ` as ${data.asUsername}` : '';
    const dates = data.startDate ? ` for ${data.startDate} to ${data.endDate}` : '';
    return {
      ...told(`${who} ran`, instant(data), as + dates),
      changes: settings(given(data.parameters)),
      userId: data.asUserId,
    };
  },

  ExecutionCompleted: ({ data }) => ({
    ...told('A run of', instant(data), ` completed with ${rowsOf(data.result)}`),
    activity: 'report_run',
  }),

  ExecutionFailed: ({ data }) => ({
    ...told('A run of', instant(data), ` failed: ${RUN_FAILURES[data.cause]}`),
    activity: 'report_run',
    status: 'error',
  }),

  ExecutionCancelled: ({ data }, who) => ({
    ...told(`${who} cancelled a run of`, instant(data)),
    activity: 'report_run',
    status: 'warning',
  }),

  BatchStarted: ({ data }, who) => ({
    ...told(`${who} uploaded "${data.fileName}" through`, upload(data)),
    changes: settings({ tableName: data.tableName, mode: data.mode }),
  }),

  BatchFinished({ data }) {
    const [words, status] = BATCH_ENDS[data.status];
    const { inserted, updated, deleted, failed } = data.counts;
    const others = Object.entries({ updated, deleted, failed }).filter(([, count]) => count > 0);
    const counts = [
      `${counted(inserted, 'row')} inserted`,
      ...others.map(([what, count]) => `${count} ${what}`),
    ];
    return {
      ...told('A batch of', upload(data), ` ${words}: ${listed(counts)}`),
      activity: 'upload',
      status,
    };
  },

  BatchInterrupted: ({ data }) => ({
    ...told('A batch of', upload(data), ' was interrupted, and its outcome is unknown'),
    activity: 'upload',
    status: 'error',
  }),
};
