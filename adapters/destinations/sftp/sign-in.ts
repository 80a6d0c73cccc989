import { connect } from 'node:net';
import ssh2 from 'ssh2';
import { messageOf } from '../../../contracts/errors.ts';
import { codeOf } from '../../faults.ts';
import { type SftpAddress, sftpAddress } from '../addresses.ts';
import { final, networkFailure, temporary } from '../failures.ts';
import { type Bounds, patiently } from '../patience.ts';
import { DestinationError, type SftpConfig } from '../port.ts';
import { fingerprintOf, KEY_TYPES, readPin, typeOf } from './host-key.ts';
import { openPrivateKey } from './private-key.ts';

const KEEP_ALIVE_MS = 20_000;

export interface Session {
  sftp: ssh2.SFTPWrapper;
  /** Aborts when the connection ends, with the error that says so. */
  lost: AbortSignal;
  end(): void;
}

interface Account {
  /** The fingerprint of the one host key that may be told about it. */
  pinned: string;
  /** The ways to sign in, in the order that they are tried. */
  methods: ssh2.AnyAuthMethod[];
}

/** A key that was offered, and is not the one wanted. */
interface Stranger {
  type: string;
  fingerprint: string;
}

/**
 * A server shows one of its host keys on each connection. So it is asked for one type after another,
 * until it shows the pinned key. Nothing about the account is sent before that.
 */
export async function signIn(config: SftpConfig, bounds: Bounds): Promise<Session> {
  const address = sftpAddress(config.url);
  const pin = readPin(config.hostKey);
  const account = { pinned: pin.fingerprint, methods: methodsOf(address.username, config) };
  const strangers: Stranger[] = [];
  let { types } = pin;
  while (types.length > 0) {
    const outcome = await dial(address, types, bounds, account);
    if (!outcome) break;
    if ('sftp' in outcome) return outcome;
    strangers.push(outcome);
    if (!types.includes(outcome.type)) break;
    types = types.filter((type) => type !== outcome.type);
  }
  const offered = strangers.map(({ fingerprint }) => fingerprint);
  // The server has no key of the pinned type, and has yet to show what it has.
  if (offered.length === 0) offered.push(await offeredFingerprint(config.url, bounds));
  throw new DestinationError(
    "The server's host key has changed: it is not the pinned one, so Almanac did not sign in",
    {
      temporary: false,
      detail: `Pinned: ${pin.fingerprint}. Offered: ${offered.join(', ')}.`,
      offeredHostKey: offered[0],
    },
  );
}

export async function offeredFingerprint(url: string, bounds: Bounds): Promise<string> {
  const outcome = await dial(sftpAddress(url), [...KEY_TYPES.keys()], bounds);
  if (outcome && 'fingerprint' in outcome) return outcome.fingerprint;
  throw final('The server has no Ed25519, ECDSA or RSA host key');
}

function methodsOf(username: string, config: SftpConfig): ssh2.AnyAuthMethod[] {
  const { password, privateKey, passphrase } = config;
  const methods: ssh2.AnyAuthMethod[] = [];
  if (privateKey) {
    methods.push({ type: 'publickey', username, key: openPrivateKey(privateKey, passphrase) });
  }
  if (password) {
    methods.push({ type: 'password', username, password });
    // Some servers take a password only as the answer to a prompt.
    methods.push({
      type: 'keyboard-interactive',
      username,
      prompt: (_name, _instructions, _language, prompts, answer) =>
        answer(prompts.map(({ echo }) => (echo ? '' : password))),
    });
  }
  return methods;
}

/** Gives `null` if the server has no key of these types. Without an account, every key is a stranger. */
async function dial(
  { host, port, username }: SftpAddress,
  types: string[],
  bounds: Bounds,
  account?: Account,
): Promise<Session | Stranger | null> {
  const client = new ssh2.Client();
  const socket = connect({ host, port, noDelay: true });
  const lost = new AbortController();
  let stranger: Stranger | undefined;
  let hasNoSuchKey = false;

  function end(cause?: unknown): void {
    lost.abort(failureOf(cause));
    client.end();
    socket.destroy();
  }
  socket.on('error', end).on('close', () => end());
  client.on('error', (error) => {
    hasNoSuchKey ||= error.message.includes('no matching host key format');
    end(error);
  });

  const settings: ssh2.ConnectConfig = {
    sock: socket,
    // ssh2 wants a name even where none will be sent.
    username: username || 'nobody',
    authHandler: account?.methods ?? [],
    algorithms: { serverHostKey: types.flatMap((type) => KEY_TYPES.get(type) ?? []) },
    hostVerifier(key: Buffer): boolean {
      const fingerprint = fingerprintOf(key);
      if (fingerprint === account?.pinned) return true;
      stranger = { type: typeOf(key), fingerprint };
      return false;
    },
    readyTimeout: 0,
    keepaliveInterval: KEEP_ALIVE_MS,
  };

  try {
    const signals = [...bounds.signals, lost.signal];
    const sftp = await patiently({ ...bounds, signals }, () => startSftp(client, settings));
    sftp.on('error', end).on('close', () => end());
    return { sftp, lost: lost.signal, end };
  } catch (error) {
    end();
    if (stranger) return stranger;
    if (hasNoSuchKey) return null;
    throw failureOf(error);
  }
}

function startSftp(client: ssh2.Client, settings: ssh2.ConnectConfig): Promise<ssh2.SFTPWrapper> {
  return new Promise((resolve, reject) => {
    client.once('ready', () => {
      client.sftp((error, sftp) => {
        if (error) reject(temporary('The server did not start SFTP', error.message));
        else resolve(sftp);
      });
    });
    client.connect(settings);
  });
}

function failureOf(error: unknown): DestinationError {
  if (error instanceof DestinationError) return error;
  if (!error || typeof codeOf(error) === 'string') return networkFailure(error);
  const words = messageOf(error);
  if ((error as ssh2.ClientErrorExtensions).level === 'client-authentication') {
    const circumstances = { temporary: true, isRefusedSignIn: true, detail: words };
    return new DestinationError('The server refused the sign-in', circumstances);
  }
  if (words.includes('no matching')) {
    return final('The server has no SSH algorithm in common with Almanac', words);
  }
  return temporary('The connection to the server was lost', words);
}
