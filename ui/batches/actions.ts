import type { Batch } from '../../contracts/batches.ts';
import type { Proposal } from '../../contracts/upload-rules.ts';
import { request, type Transport } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

function responseOf(sent: XMLHttpRequest): Response {
  const headers = new Headers();
  for (const line of sent.getAllResponseHeaders().split('\r\n')) {
    const colon = line.indexOf(':');
    if (colon > 0) headers.append(line.slice(0, colon), line.slice(colon + 1));
  }
  return new Response(sent.responseText || null, { status: sent.status, headers });
}

/** Stands in for `fetch`, which cannot tell how much of a body has gone. The share is 0 to 1. */
function progressTransport(onProgress: (share: number) => void): Transport {
  return (url, init) =>
    new Promise((resolve, reject) => {
      const sent = new XMLHttpRequest();
      sent.open(init.method ?? 'POST', url);
      new Headers(init.headers).forEach((value, name) => sent.setRequestHeader(name, value));
      sent.upload.onprogress = ({ loaded, total }) => onProgress(total > 0 ? loaded / total : 0);
      sent.onloadend = () => {
        if (sent.status === 0) reject(new Error('No answer came'));
        else resolve(responseOf(sent));
      };
      sent.send(init.body as FormData);
    });
}

/** The data provider's methods that send a spreadsheet. */
export const batchActions = {
  postBatch: (uploadId: string, form: FormData, onSent: (share: number) => void): Promise<Batch> =>
    request('POST', `${apiPath('master-upload', uploadId)}/batches`, form, {
      transport: progressTransport(onSent),
    }),

  /** Reads a sample file, and stores nothing. */
  proposeUpload: (form: FormData): Promise<Proposal> =>
    request('POST', `${apiPath('master-upload')}/proposal`, form),
};
