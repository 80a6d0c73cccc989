import type { ChoiceList, ChoicesRequest } from '../../contracts/choices.ts';
import type { Delivery } from '../../contracts/deliveries.ts';
import type { Execution } from '../../contracts/executions.ts';
import type { DocumentPreview, Preview } from '../../contracts/previews.ts';
import type { Audience, Rehearsal } from '../../contracts/rehearsals.ts';
import type { SchedulePreview } from '../../contracts/schedule.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

/** The data provider's methods for reports and their executions. */
export const reportActions = {
  previewQuery: (body: object, signal: AbortSignal): Promise<Preview> =>
    request('POST', '/reports/preview', body, { signal, isSlow: true }),

  previewDocument: (body: object, signal: AbortSignal): Promise<DocumentPreview> =>
    request('POST', '/reports/document-preview', body, { signal, isSlow: true }),

  previewSchedule: (body: object): Promise<SchedulePreview> =>
    request('POST', '/reports/schedule-preview', body),

  setAutoMailActive: (id: string, isActive: boolean): Promise<void> =>
    request('POST', `${apiPath('auto-mail', id)}/${isActive ? 'activate' : 'pause'}`),

  /** `run` mails the report's recipients, and `test` only the person who asks. */
  sendAutoMail: (id: string, action: 'run' | 'test', body: object): Promise<Delivery> =>
    request('POST', `${apiPath('auto-mail', id)}/${action}`, body),

  /** Runs the report's query if its recipients come from the data. */
  countAudience: (id: string, body: object, signal: AbortSignal): Promise<Audience> =>
    request('POST', `${apiPath('auto-mail', id)}/audience`, body, { signal, isSlow: true }),

  rehearse: (id: string, body: object): Promise<Rehearsal> =>
    request('POST', `${apiPath('auto-mail', id)}/rehearse`, body, { isSlow: true }),

  /** A POST, since the values that the choices depend on may be too long for an address. */
  listChoices: (
    resource: string,
    id: string,
    name: string,
    body: ChoicesRequest,
    signal: AbortSignal,
  ): Promise<ChoiceList> =>
    request('POST', `${apiPath(resource, id)}/choices/${name}`, body, { signal, isSlow: true }),

  executeReport: (id: string, body: object): Promise<Execution> =>
    request('POST', `${apiPath('instant-reports', id)}/execute`, body),

  cancelExecution: (id: string): Promise<void> =>
    request('POST', `${apiPath('instant-reports/executions', id)}/cancel`),
};
