import type { Cleanup, PerformanceReport } from '../../contracts/administration.ts';
import type { Backup } from '../../contracts/backups.ts';
import type { TestMailResult } from '../../contracts/outbox.ts';
import { streamDownload } from '../api/download.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

const SLOW = { isSlow: true };

/** The data provider's methods for the upkeep of the installation. */
export const administrationActions = {
  makeBackup: (): Promise<Backup> => request('POST', '/admin/backup', undefined, SLOW),

  /**
   * A backup can be larger than a page should hold, so the browser streams it from a link. A link
   * cannot tell why it failed, so this first asks whether the file is there.
   */
  async downloadBackup(id: string): Promise<void> {
    const { downloadUrl } = await request<Backup>('GET', apiPath('database/backups', id));
    if (!downloadUrl) throw new Error('This backup is not kept on this server');
    await streamDownload(downloadUrl);
  },

  cleanUp: (): Promise<Cleanup> => request('POST', '/admin/cleanup-logs', undefined, SLOW),

  measurePerformance: (): Promise<PerformanceReport> =>
    request('GET', '/admin/performance-report', undefined, SLOW),

  sendTestMail: (body: object): Promise<TestMailResult> =>
    request('POST', '/admin/test-mail', body, SLOW),
};
