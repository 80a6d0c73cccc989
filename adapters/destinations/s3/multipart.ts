import { final, temporary } from '../failures.ts';
import { type Bounds, briefly } from '../patience.ts';
import { notS3, type S3Client } from './client.ts';
import { escapeXml, textOf } from './xml.ts';

export const PART_BYTES = 8 * 1024 * 1024;
const MAX_PARTS = 10_000;
const MAX_SWEPT = 100;

interface Upload {
  path: string;
  uploadId: string;
}

/** The object appears only when its last part is in. */
export async function putInParts(
  client: S3Client,
  { path, contentType }: { path: string; contentType: string },
  parts: AsyncIterable<Buffer>,
  bounds: Bounds,
): Promise<void> {
  const query = { uploads: '' };
  const { xml } = await client.request({ method: 'POST', path, query, contentType }, bounds);
  const upload = { path, uploadId: textOf(xml, 'UploadId') };
  if (!upload.uploadId) throw notS3();

  const key = textOf(xml, 'Key');
  const clearing = briefly(bounds.patienceMs);
  const earlier = await earlierUploads(client, upload, key, clearing).catch(() => []);
  try {
    await complete(client, upload, await putParts(client, upload, parts, bounds), bounds);
  } catch (error) {
    await abort(client, upload, clearing).catch(() => {});
    throw error;
  }
  // Only now, so that two writers of one key cannot keep aborting each other.
  await Promise.allSettled(earlier.map((other) => abort(client, other, clearing)));
}

async function putParts(
  client: S3Client,
  { path, uploadId }: Upload,
  parts: AsyncIterable<Buffer>,
  bounds: Bounds,
): Promise<string[]> {
  const etags: string[] = [];
  for await (const body of parts) {
    if (etags.length === MAX_PARTS) throw final('The file is over the limit of 78 GB for S3');
    const query = { partNumber: String(etags.length + 1), uploadId };
    const { etag } = await client.request({ method: 'PUT', path, query, body }, bounds);
    if (!etag) throw notS3();
    etags.push(etag);
  }
  return etags;
}

async function complete(
  client: S3Client,
  { path, uploadId }: Upload,
  etags: string[],
  bounds: Bounds,
): Promise<void> {
  const parts = etags.map(
    (etag, index) =>
      `<Part><PartNumber>${index + 1}</PartNumber><ETag>${escapeXml(etag)}</ETag></Part>`,
  );
  const body = Buffer.from(`<CompleteMultipartUpload>${parts.join('')}</CompleteMultipartUpload>`);
  const contentType = 'application/xml';
  const { xml } = await client.request(
    { method: 'POST', path, query: { uploadId }, contentType, body, isSlow: true },
    bounds,
  );
  if (xml?.name !== 'CompleteMultipartUploadResult') {
    throw temporary('The server did not confirm that the file is complete');
  }
}

async function abort(client: S3Client, { path, uploadId }: Upload, bounds: Bounds): Promise<void> {
  await client.request({ method: 'DELETE', path, query: { uploadId } }, bounds);
}

/** An attempt that lost the server could not abort its upload, whose parts are stored and paid for. */
async function earlierUploads(
  client: S3Client,
  { path, uploadId }: Upload,
  key: string,
  bounds: Bounds,
): Promise<Upload[]> {
  if (!key || !path.endsWith(`/${key}`)) return [];
  const bucket = path.slice(0, -key.length);
  const query = { uploads: '', prefix: key, 'max-uploads': String(MAX_SWEPT) };
  const { xml } = await client.request({ method: 'GET', path: bucket, query }, bounds);
  const uploads = (xml?.children ?? []).filter((node) => textOf(node, 'Key') === key);
  return uploads
    .map((node) => ({ path, uploadId: textOf(node, 'UploadId') }))
    .filter((other) => other.uploadId && other.uploadId !== uploadId)
    .slice(0, MAX_SWEPT);
}
