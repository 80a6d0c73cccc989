// Signed requests to S3, and what their answers mean.
import { createHash } from 'node:crypto';
import { AwsV4Signer } from 'aws4fetch';
import { s3Address } from '../addresses.ts';
import { final } from '../failures.ts';
import { type Answer, httpClient, type HttpRequest, isSuccess, refusalOf } from '../http.ts';
import type { Bounds } from '../patience.ts';
import type { DestinationError, S3Config } from '../port.ts';
import { parseXml, textOf, type XmlNode } from './xml.ts';

const REFUSED_KEYS = { message: 'The server refused the access keys', temporary: true };
const WRONG_REGION = { message: 'The bucket is in another region', temporary: false };
const DAMAGED = { message: 'The file was damaged on its way', temporary: true };
const INTERRUPTED = { message: 'The upload was interrupted', temporary: true };

/** The error codes that say more than their status does. */
const VERDICTS = new Map(
  Object.entries({
    InvalidAccessKeyId: REFUSED_KEYS,
    SignatureDoesNotMatch: REFUSED_KEYS,
    RequestTimeTooSkewed: { message: "Almanac's clock and the server's disagree", temporary: true },
    NoSuchBucket: { message: 'The bucket does not exist', temporary: false },
    AuthorizationHeaderMalformed: WRONG_REGION,
    PermanentRedirect: WRONG_REGION,
    BadDigest: DAMAGED,
    XAmzContentSHA256Mismatch: DAMAGED,
    IncompleteBody: INTERRUPTED,
    RequestTimeout: INTERRUPTED,
    NoSuchUpload: INTERRUPTED,
    InvalidPart: INTERRUPTED,
    OperationAborted: INTERRUPTED,
    ConditionalRequestConflict: INTERRUPTED,
  }),
);

export interface S3Request extends Pick<HttpRequest, 'method' | 'isSlow'> {
  /** Not encoded. */
  path: string;
  query?: Record<string, string>;
  contentType?: string;
  body?: Buffer;
  /** Error codes that are answers, and no failure. */
  tolerated?: string[];
}

export interface S3Answer {
  etag: string | undefined;
  xml: XmlNode | null;
}

export interface S3Client {
  pathOf(name: string): string;
  request(request: S3Request, bounds: Bounds): Promise<S3Answer>;
  close(): void;
}

export function s3Client({ url, region, accessKeyId, secretAccessKey }: S3Config): S3Client {
  const { origin, steps } = s3Address(url, region);
  const client = httpClient(new URL(origin).protocol);
  const signing = { service: 's3', region, accessKeyId, secretAccessKey, cache: new Map() };

  async function signed(request: S3Request): Promise<HttpRequest> {
    const { method, path, query = {}, contentType, body = Buffer.alloc(0), isSlow } = request;
    const pairs = Object.entries(query).map(([name, value]) => `${name}=${encoded(value)}`);
    const target = new URL(origin + path.split('/').map(encoded).join('/'));
    target.search = pairs.join('&');
    // The server checks the body against both digests before it stores anything.
    const headers = {
      'x-amz-content-sha256': createHash('sha256').update(body).digest('hex'),
      ...(method === 'PUT' && { 'content-md5': createHash('md5').update(body).digest('base64') }),
      ...(contentType && { 'content-type': contentType }),
    };
    const result = await new AwsV4Signer({ ...signing, method, url: target.href, headers }).sign();
    return { method, url: target, headers: Object.fromEntries(result.headers), body, isSlow };
  }

  return {
    pathOf: (name) => `/${[...steps, name].join('/')}`,

    async request(request, bounds) {
      const answer = await client.request(await signed(request), bounds);
      const xml = parseXml(answer.text);
      const failed = !isSuccess(answer) || xml?.name === 'Error';
      if (failed && !request.tolerated?.includes(textOf(xml, 'Code'))) throw failureOf(answer, xml);
      return { etag: answer.headers.etag, xml };
    },

    close: client.close,
  };
}

export function notS3(): DestinationError {
  return final('The server did not answer as S3 does. Check that the URL names a bucket');
}

function failureOf(answer: Answer, xml: XmlNode | null): DestinationError {
  const code = textOf(xml, 'Code');
  // The rest of an error may quote the signed request.
  const detail = code ? `${code}: ${textOf(xml, 'Message')}` : answer.text;
  // The status is sent before a long job ends, so its failure comes in the body of a 200.
  const late = isSuccess(answer)
    ? { message: 'The server reported an error', temporary: true }
    : {};
  return refusalOf(answer, { ...late, ...VERDICTS.get(code), detail });
}

/** As the signature encodes it, so that no server can read the two differently. */
function encoded(text: string): string {
  return encodeURIComponent(text).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
