import { request } from './request.ts';

/**
 * Has the browser stream a file to disk. `path` is from the server's root, like a `downloadUrl`.
 * A link cannot carry the Bearer token, so it carries a ticket.
 */
export async function download(path: string): Promise<void> {
  const { url } = await request<{ url: string }>('POST', '/tickets', { path });
  const link = document.createElement('a');
  link.href = url;
  link.download = '';
  link.click();
}
