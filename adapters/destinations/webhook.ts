import { createHash, createHmac } from 'node:crypto';
import { blocksOf } from './blocks.ts';
import { final } from './failures.ts';
import type { Message, OutgoingFile, WebhookConfig } from './port.ts';
import { openPoster } from './poster.ts';
import { NEVER_STOPPED, testMessage, type Transport } from './transport.ts';

/** Of one message's files together, before base64. The body is signed, so it is held whole. */
export const MAX_WEBHOOK_FILE_BYTES = 10 * 1024 * 1024;
const BLOCK_BYTES = 256 * 1024;

interface EncodedFile {
  name: string;
  contentType: string;
  size: number;
  sha256: string;
  content: string;
}

export function openWebhook({ url, secret }: WebhookConfig, patienceMs: number): Transport {
  const poster = openPoster(url, patienceMs);

  async function post(
    type: 'report' | 'test',
    message: Message,
    signal: AbortSignal,
  ): Promise<number> {
    const files = await encoded(message.files, signal);
    const body = Buffer.from(JSON.stringify({ type, ...fieldsOf(message), files }));
    const signature = createHmac('sha256', secret).update(body).digest('hex');
    const headers = { 'x-hub-signature-256': `sha256=${signature}` };
    return (await poster.post(body, headers, signal)).status;
  }

  return {
    async send(message, signal) {
      await post('report', message, signal);
    },
    async test() {
      const status = await post('test', testMessage(), NEVER_STOPPED);
      return `The receiver accepted a signed test message (HTTP ${status}).`;
    },
    probe: poster.probe,
    close: poster.close,
  };
}

/** Receivers depend on these, so each is named. */
function fieldsOf(message: Message): object {
  return {
    id: message.id,
    sentAt: new Date().toISOString(),
    deliveryId: message.deliveryId,
    reportId: message.reportId,
    reportName: message.reportName,
    startDate: message.startDate,
    endDate: message.endDate,
    key: message.key,
    subject: message.subject,
    figures: message.figures.map(({ label, value }) => ({ label, value })),
    sections: message.sections.map(({ title, rowCount }) => ({ title, rowCount })),
    warnings: message.warnings,
    link: message.link,
  };
}

async function encoded(files: OutgoingFile[], signal: AbortSignal): Promise<EncodedFile[]> {
  const all: EncodedFile[] = [];
  let total = 0;
  for (const file of files) {
    const blocks: Buffer[] = [];
    for await (const block of blocksOf(file, BLOCK_BYTES, signal)) {
      total += block.length;
      if (total > MAX_WEBHOOK_FILE_BYTES) throw tooLarge(file);
      blocks.push(block);
    }
    const content = Buffer.concat(blocks);
    all.push({
      name: file.name,
      contentType: file.contentType,
      size: content.length,
      sha256: createHash('sha256').update(content).digest('hex'),
      content: content.toString('base64'),
    });
  }
  return all;
}

function tooLarge({ name }: OutgoingFile): Error {
  const limit = `${MAX_WEBHOOK_FILE_BYTES / 1024 / 1024} MB`;
  return final(
    `The files are over a webhook's limit of ${limit}. Choose fewer formats, or a folder, SFTP or S3`,
    name,
  );
}
