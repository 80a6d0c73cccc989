import { chownSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isListening, LOOPBACK } from './ports.ts';
import { run } from './processes.ts';
import { IS_ROOT, requireProgram } from './programs.ts';
import { type Service, startService } from './service.ts';

/** What `describeWith` must be given. */
export const OPENSSH_PROGRAMS = ['openssh', 'nssWrapper', 'openssl'] as const;

const USER = 'reports';
const PASSWORD = 'a pass:word/é';
const HOST_KEY_TYPES = ['ed25519', 'ecdsa', 'rsa'] as const;
/** As root it would need the machine's own account and folder for privilege separation. */
const ACCOUNT = IS_ROOT
  ? { uid: 65534, gid: 65534 }
  : { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };

export interface HostKey {
  /** As in a `.pub` file. */
  line: string;
  fingerprint: string;
}

export interface OpenSsh extends Service {
  /** With the user, and without a path. */
  url: string;
  password: string;
  privateKey: string;
  /** The settings of a destination that writes to this folder in the home. */
  settings(folder: string): { type: 'sftp'; url: string; password: string; hostKey: string };
  hostKeys: Record<(typeof HOST_KEY_TYPES)[number], HostKey>;
  /** The account's home, on this machine's disk. */
  home: string;
  log(): string;
}

export interface OpenSshOptions {
  /** The SFTP requests to refuse, such as `posix-rename`. `sftp-server -Q requests` lists them. */
  denied?: string[];
}

/** OpenSSH with one account, which exists only for it and can only use SFTP. */
export async function startOpenSsh({ denied = [] }: OpenSshOptions = {}): Promise<OpenSsh> {
  const [command, wrapper, openssl] = await Promise.all(OPENSSH_PROGRAMS.map(requireProgram));
  const account = IS_ROOT ? ACCOUNT : {};
  const service = await startService(
    {
      name: 'OpenSSH',
      account,
      async prepare({ port, folder }) {
        const { uid, gid } = ACCOUNT;
        const home = join(folder, 'home');
        mkdirSync(home);
        chownSync(home, uid, gid);
        const hash = (await run(openssl, ['passwd', '-6', PASSWORD])).trim();
        writeFileSync(join(folder, 'passwd'), `${USER}:${hash}:${uid}:${gid}::${home}:/bin/sh\n`);
        writeFileSync(join(folder, 'group'), `${USER}:x:${gid}:\n`);
        writeFileSync(join(folder, 'sshd_config'), configOf(folder, port, denied));

        const env = {
          LD_PRELOAD: wrapper,
          NSS_WRAPPER_PASSWD: join(folder, 'passwd'),
          NSS_WRAPPER_GROUP: join(folder, 'group'),
        };
        const options = { ...account, cwd: folder, env: { ...process.env, ...env } };
        const keygen = (...args: string[]) => run('ssh-keygen', ['-q', '-N', '', ...args], options);
        await Promise.all([
          keygen('-t', 'ed25519', '-f', 'user'),
          keygen('-t', 'ed25519', '-f', 'ed25519'),
          keygen('-t', 'ecdsa', '-f', 'ecdsa'),
          keygen('-t', 'rsa', '-b', '2048', '-f', 'rsa'),
        ]);
        const args = ['-D', '-e', '-f', join(folder, 'sshd_config')];
        // From 9.8 on, it shuts out an address whose sign-ins fail, as ours do on purpose.
        const lenient = [...args, '-o', 'PerSourcePenalties=no'];
        const isKnown = await run(command, ['-t', ...lenient], options).then(
          () => true,
          () => false,
        );
        return { command, args: isKnown ? lenient : args, env, ready: () => isListening(port) };
      },
    },
    {},
  );

  const read = (name: string): string => readFileSync(join(service.folder, name), 'utf8');
  const hostKeys = {} as OpenSsh['hostKeys'];
  for (const type of HOST_KEY_TYPES) {
    const listed = await run('ssh-keygen', ['-l', '-f', join(service.folder, `${type}.pub`)]);
    hostKeys[type] = { line: read(`${type}.pub`).trim(), fingerprint: listed.split(' ')[1] };
  }

  /** Each session has processes of its own, which would outlive the listener. */
  let isHalted = false;
  function signalSessions(signal: NodeJS.Signals): void {
    if (isHalted) return;
    for (const pid of descendantsOf(Number(read('sshd.pid')))) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has ended meanwhile.
      }
    }
  }
  const withSessions = (signal: NodeJS.Signals, step: () => Promise<void>) => () => {
    signalSessions(signal);
    isHalted ||= signal === 'SIGKILL';
    return step();
  };

  const url = `sftp://${USER}@${LOOPBACK}:${service.port}`;
  return {
    port: service.port,
    freeze: withSessions('SIGSTOP', service.freeze),
    thaw: withSessions('SIGCONT', service.thaw),
    halt: withSessions('SIGKILL', service.halt),
    stop: withSessions('SIGKILL', service.stop),
    async resume() {
      await service.resume();
      isHalted = false;
    },
    url,
    password: PASSWORD,
    privateKey: read('user'),
    settings: (folder) => ({
      type: 'sftp',
      url: `${url}/~/${folder}`,
      password: PASSWORD,
      hostKey: hostKeys.ed25519.fingerprint,
    }),
    hostKeys,
    home: join(service.folder, 'home'),
    log: () => read('server.log'),
  };
}

function configOf(folder: string, port: number, denied: string[]): string {
  const sftp = denied.length > 0 ? `internal-sftp -P ${denied.join(',')}` : 'internal-sftp';
  return [
    `ListenAddress ${LOOPBACK}:${port}`,
    ...HOST_KEY_TYPES.map((type) => `HostKey ${join(folder, type)}`),
    `PidFile ${join(folder, 'sshd.pid')}`,
    `AuthorizedKeysFile ${join(folder, 'user.pub')}`,
    'StrictModes no',
    'UsePAM no',
    'PasswordAuthentication yes',
    'DisableForwarding yes',
    'LogLevel VERBOSE',
    `Subsystem sftp ${sftp}`,
    `ForceCommand ${sftp}`,
    '',
  ].join('\n');
}

function descendantsOf(ancestor: number): number[] {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), parent: parentOf(name) }));
  const below = (of: number): number[] =>
    parents.filter(({ parent }) => parent === of).flatMap(({ pid }) => [pid, ...below(pid)]);
  return ancestor > 1 ? below(ancestor) : [];
}

function parentOf(pid: string): number | undefined {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  } catch {
    return undefined;
  }
}
