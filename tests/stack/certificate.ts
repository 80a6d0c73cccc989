import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from './processes.ts';
import { requireProgram } from './programs.ts';

/** Both as PEM text. The certificate signs itself, so a client trusts it as its authority. */
export interface Certificate {
  key: string;
  cert: string;
}

/** A throwaway certificate for localhost and 127.0.0.1. */
export async function makeCertificate(): Promise<Certificate> {
  const folder = await mkdtemp(join(tmpdir(), 'almanac-certificate-'));
  try {
    const args = [
      ['req', '-x509', '-nodes', '-days', '2'],
      ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1'],
      ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1'],
      ['-keyout', 'key.pem', '-out', 'cert.pem'],
    ];
    await run(await requireProgram('openssl'), args.flat(), { cwd: folder });
    return {
      key: await readFile(join(folder, 'key.pem'), 'utf8'),
      cert: await readFile(join(folder, 'cert.pem'), 'utf8'),
    };
  } finally {
    await rm(folder, { recursive: true });
  }
}
