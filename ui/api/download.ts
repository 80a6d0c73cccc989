import { parse } from 'content-disposition';
import { request, type Transport } from './request.ts';

/** Long enough for any browser to have taken the file over. */
const KEPT_MS = 60_000;

function saveLink(url: string, fileName = ''): void {
  const link = document.createElement('a');
  link.href = url;
  link.download = fileName;
  link.click();
}

/** Saves a file once it has come whole, and leaves any failure to `request`. */
const savingFile: Transport = async (url, init) => {
  const response = await fetch(url, init);
  if (!response.ok) return response;
  const file = await response.blob().catch(() => null);
  if (!file) return Response.json({ message: 'It was cut off before its end.' }, { status: 502 });

  const { parameters } = parse(response.headers.get('Content-Disposition') ?? 'attachment');
  const link = URL.createObjectURL(file);
  saveLink(link, parameters.filename);
  setTimeout(() => URL.revokeObjectURL(link), KEPT_MS);
  return new Response();
};

/**
 * Fetches a file and saves it, since a plain link would fail in silence. `path` is from the
 * server's root, like a `downloadUrl`.
 */
export function download(path: string): Promise<void> {
  const options = { transport: savingFile, isSlow: true };
  return request('GET', path.replace(/^\/api/, ''), undefined, options);
}

/** Has the browser stream a file that is too large for a page to hold, from a link with a ticket. */
export async function streamDownload(path: string): Promise<void> {
  const { url } = await request<{ url: string }>('POST', '/tickets', { path });
  saveLink(url);
}
