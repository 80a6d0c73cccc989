import { resolve } from 'node:path';
import { httpAddress, isInside, s3Address, sftpAddress } from './addresses.ts';
import { final } from './failures.ts';
import {
  type DestinationConfig,
  DestinationError,
  type FolderConfig,
  type S3Config,
  type SftpConfig,
} from './port.ts';
import { readPin } from './sftp/host-key.ts';

const MAX_PATH_LENGTH = 1000;

/** Each field's check throws a `DestinationError` that says what is wrong. */
type Checks = Record<string, () => unknown>;

export async function checkConfig(
  config: DestinationConfig,
  { opensKey } = { opensKey: true },
): Promise<Record<string, string>> {
  const errors: Record<string, string> = {};
  for (const [field, check] of Object.entries(checksOf(config, opensKey))) {
    try {
      await check();
    } catch (error) {
      if (!(error instanceof DestinationError)) throw error;
      errors[field] = error.message;
    }
  }
  return errors;
}

function checksOf(config: DestinationConfig, opensKey: boolean): Checks {
  switch (config.type) {
    case 'folder':
      return { path: () => checkPath(config) };
    case 'sftp':
      return sftpChecks(config, opensKey);
    case 's3':
      return s3Checks(config);
    case 'slack':
    case 'teams':
      return { url: () => httpAddress(config.url) };
    case 'webhook':
      return {
        url: () => httpAddress(config.url),
        secret: () => demand(config.secret, 'Secret is required'),
      };
  }
}

function checkPath({ root, path }: FolderConfig): void {
  demand(root, 'Set EXPORT_DIR on the server first');
  demand(path.length <= MAX_PATH_LENGTH, `A path can have at most ${MAX_PATH_LENGTH} characters`);
  demand(!/\p{Cc}/u.test(path), 'A path cannot hold a control character');
  demand(isInside(root, resolve(root, path)), 'The folder must be inside EXPORT_DIR');
}

function sftpChecks(config: SftpConfig, opensKey: boolean): Checks {
  const { url, password, privateKey, passphrase, hostKey } = config;
  return {
    url: () => demand(sftpAddress(url).username, 'Name the user, as in sftp://user@host/path'),
    password: () => demand(password || privateKey, 'A password or a private key is required'),
    async privateKey() {
      if (!privateKey || !opensKey) return;
      const { openPrivateKey } = await import('./sftp/private-key.ts');
      openPrivateKey(privateKey, passphrase);
    },
    hostKey: () => readPin(hostKey),
  };
}

function s3Checks({ url, region, accessKeyId, secretAccessKey }: S3Config): Checks {
  return {
    url: () => s3Address(url, region),
    region() {
      demand(region, 'Region is required');
      demand(/^[\w-]{1,64}$/.test(region), 'Enter a region such as us-east-1');
    },
    accessKeyId() {
      demand(accessKeyId, 'Access key ID is required');
      demand(/^[!-~]{1,256}$/.test(accessKeyId), 'Enter the access key ID alone, without spaces');
    },
    secretAccessKey: () => demand(secretAccessKey, 'Secret access key is required'),
  };
}

function demand(condition: unknown, message: string): void {
  if (!condition) throw final(message);
}
