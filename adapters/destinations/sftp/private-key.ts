import ssh2 from 'ssh2';
import { final } from '../failures.ts';

const MAX_KEY_LENGTH = 20_000;
/** ssh2 derives an encrypted key's cipher key on the event loop. ssh-keygen's default is 16 or 24. */
const MAX_ROUNDS = 100;

export function openPrivateKey(text: string, passphrase: string | undefined): ssh2.ParsedKey {
  if (text.length > MAX_KEY_LENGTH) {
    throw final(`A private key can have at most ${MAX_KEY_LENGTH} characters`);
  }
  if (roundsOf(text) > MAX_ROUNDS) {
    throw final(
      `The private key is too slow to open. Use at most ${MAX_ROUNDS} rounds (ssh-keygen -a)`,
    );
  }
  const key = parse(text, passphrase);
  if (!(key instanceof Error)) {
    if (key.isPrivateKey()) return key;
    throw final('This is a public key. Enter the private key');
  }
  if (/no passphrase/i.test(key.message)) throw final('The private key needs its passphrase');
  if (/passphrase/i.test(key.message)) throw final('The passphrase does not open the private key');
  throw final(
    'The private key cannot be read. Enter it whole, in the OpenSSH format that ssh-keygen writes',
  );
}

function parse(text: string, passphrase: string | undefined): ssh2.ParsedKey | Error {
  try {
    return ssh2.utils.parseKey(text, passphrase || undefined) ?? new Error('It holds no key');
  } catch (error) {
    return error as Error;
  }
}

/** An encrypted OpenSSH key names its cipher and its derivation, then gives a salt and the rounds. */
function roundsOf(text: string): number {
  const [, body = ''] = text.split('-----BEGIN OPENSSH PRIVATE KEY-----');
  const bytes = Buffer.from(body, 'base64');
  const name = bytes.indexOf('bcrypt');
  const salt = name + 'bcrypt'.length + 4;
  if (name < 0 || salt + 4 > bytes.length) return 0;
  const rounds = salt + 4 + bytes.readUInt32BE(salt);
  return rounds + 4 > bytes.length ? 0 : bytes.readUInt32BE(rounds);
}
