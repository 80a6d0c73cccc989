// Reads the address of each type. A wrong one is a final error that does not quote it.
import { isIP } from 'node:net';
import { isAbsolute, relative, sep } from 'node:path';
import { final } from './failures.ts';

const MAX_URL_LENGTH = 2000;
const BUCKET = /^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/;

export function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export function httpAddress(text: string): URL {
  const url = parse(text, ['https:', 'http:'], 'Enter a URL that starts with https:// or http://');
  if (url.username || url.password) throw final('The URL cannot hold a user or a password');
  return url;
}

export interface SftpAddress {
  host: string;
  port: number;
  /** Empty if the URL names none. */
  username: string;
  /** Absolute, or starting with `.` for the account's home. */
  folder: string;
}

export function sftpAddress(text: string): SftpAddress {
  const url = parse(text, ['sftp:'], 'Enter a URL such as sftp://user@host/path');
  if (url.password) throw final('Put the password in its own field, and not in the URL');
  if (url.port === '0') throw final('The port must be from 1 to 65535');
  const steps = stepsOf(url);
  const isInHome = url.pathname === '' || steps[0] === '~';
  return {
    host: hostOf(url),
    port: Number(url.port || 22),
    username: decoded(url.username),
    folder: isInHome ? ['.', ...steps.slice(1)].join('/') : `/${steps.join('/')}`,
  };
}

export interface S3Address {
  origin: string;
  /** What comes before a file's name in its URL: the bucket, unless the host has it, and the prefix. */
  steps: string[];
}

export function s3Address(text: string, region: string): S3Address {
  const example = 'Enter a URL such as https://host/bucket/prefix, or s3://bucket/prefix for AWS';
  const url = parse(text, ['https:', 'http:', 's3:'], example);
  if (url.username || url.password) throw final('Put the keys in their own fields');
  const steps = stepsOf(url);
  if (url.protocol === 's3:') return awsAddress(url.host, steps, region);
  if (steps.length === 0 && !mayNameBucket(hostOf(url))) {
    throw final('The URL must name a bucket, as in https://host/bucket');
  }
  return { origin: url.origin, steps };
}

function awsAddress(bucket: string, steps: string[], region: string): S3Address {
  if (!BUCKET.test(bucket)) throw final("The bucket's name is not one that AWS allows");
  const endpoint = `s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`;
  // AWS's certificate covers no name with further dots.
  if (bucket.includes('.')) return { origin: `https://${endpoint}`, steps: [bucket, ...steps] };
  return { origin: `https://${bucket}.${endpoint}`, steps };
}

function mayNameBucket(host: string): boolean {
  return !isIP(host) && host.includes('.') && !host.startsWith('s3.');
}

export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

function parse(text: string, protocols: string[], advice: string): URL {
  if (!text) throw final('URL is required');
  if (text.length > MAX_URL_LENGTH) {
    throw final(`A URL can have at most ${MAX_URL_LENGTH} characters`);
  }
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url?.hostname || !protocols.includes(url.protocol)) throw final(advice);
  return url;
}

function stepsOf(url: URL): string[] {
  if (url.search || url.hash) throw final('In a path, write ? as %3F and # as %23');
  const steps = url.pathname.split('/').filter(Boolean).map(decoded);
  if (steps.some((step) => /[/\p{Cc}]/u.test(step))) {
    throw final("A folder's name cannot hold a slash or a control character");
  }
  return steps;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw final('In a URL, write % as %25');
  }
}
