import { accessSync, constants, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CACHE, installOnce } from './cache.ts';
import { findKafka } from './kafka-install.ts';
import { run } from './processes.ts';
import { IS_QUICK_RUN, NOT_USED } from './quick-run.ts';

interface Program {
  title: string;
  howToGet: string;
  /** The path to run, or nothing if it is neither there nor installable. */
  find(): Promise<string | undefined>;
}

export const IS_ROOT = process.getuid?.() === 0;

const PROGRAMS = {
  postgres: {
    title: 'PostgreSQL',
    howToGet: 'apt-get install postgresql, or install micromamba',
    // Root must run it as another account, which cannot read root's home.
    find: async () =>
      which(['postgres'], debianPostgresFolders()) ??
      fromConda('postgresql', 'postgres', IS_ROOT ? '/var/cache/almanac' : CACHE),
  },
  mariadb: {
    title: 'MariaDB',
    howToGet: 'apt-get install mariadb-server',
    find: async () => which(['mariadbd'], ['/usr/sbin', '/usr/libexec']),
  },
  mysql: {
    title: 'MySQL',
    howToGet: 'install micromamba',
    // Not from PATH, where mysqld may be MariaDB's, or of another version.
    find: () => fromConda(`mysql-server=${process.env.MYSQL_VERSION || '9'}`, 'mysqld'),
  },
  mongodb: {
    title: 'MongoDB',
    howToGet: 'put mongod on PATH, or install micromamba',
    find: async () => which(['mongod']) ?? fromConda('mongodb', 'mongod'),
  },
  mailpit: {
    title: 'Mailpit',
    howToGet: 'put mailpit on PATH, or install micromamba',
    find: async () => which(['mailpit']) ?? fromConda('mailpit', 'mailpit'),
  },
  openssh: {
    title: 'The OpenSSH server',
    howToGet: 'apt-get install openssh-server',
    find: async () => which(['sshd'], ['/usr/sbin']),
  },
  nssWrapper: {
    title: 'nss_wrapper',
    howToGet: 'apt-get install libnss-wrapper',
    find: async () => library('libnss_wrapper.so'),
  },
  minio: {
    title: 'MinIO',
    howToGet: 'put minio on PATH, or install micromamba',
    find: async () => which(['minio']) ?? fromConda('minio-server', 'minio'),
  },
  curl: {
    title: 'curl',
    howToGet: 'apt-get install curl',
    find: async () => which(['curl']),
  },
  kafka: {
    title: 'Kafka',
    howToGet: 'install Java 17 or later and Maven: apt-get install default-jre-headless maven',
    find: () => findKafka(which),
  },
  chromium: {
    title: 'Chromium',
    howToGet: 'apt-get install chromium-headless-shell, or set CHROMIUM_PATH',
    // The headless shell has no window of its own to draw, and takes a third less processor time.
    find: async () =>
      process.env.CHROMIUM_PATH ||
      which(
        [
          'chromium-headless-shell',
          'google-chrome',
          'chromium',
          'chromium-browser',
          'Google Chrome',
        ],
        ['/Applications/Google Chrome.app/Contents/MacOS'],
      ),
  },
  libreoffice: {
    title: 'LibreOffice',
    howToGet: 'apt-get install libreoffice-calc-nogui',
    find: async () => which(['soffice'], ['/Applications/LibreOffice.app/Contents/MacOS']),
  },
  pdftotext: {
    title: 'pdftotext',
    howToGet: 'apt-get install poppler-utils',
    find: async () => which(['pdftotext']),
  },
  compose: {
    title: 'Docker Compose',
    howToGet: "install Docker's compose plugin, or micromamba",
    find: async () =>
      which(
        ['docker-compose'],
        ['/usr/libexec/docker/cli-plugins', '/usr/lib/docker/cli-plugins'],
      ) ?? fromConda('docker-compose', 'docker-compose'),
  },
  localedef: {
    title: 'localedef (with the locale sources)',
    howToGet: 'apt-get install locales',
    find: async () => (existsSync('/usr/share/i18n/locales') ? which(['localedef']) : undefined),
  },
  libfaketime: {
    title: 'libfaketime',
    howToGet: 'apt-get install faketime',
    find: async () => library('faketime/libfaketimeMT.so.1'),
  },
  openssl: {
    title: 'OpenSSL',
    howToGet: 'apt-get install openssl',
    find: async () => which(['openssl']),
  },
  unshare: {
    title: 'unshare (with user namespaces)',
    howToGet: 'run on Linux, with kernel.apparmor_restrict_unprivileged_userns=0 on Ubuntu',
    async find() {
      const path = which(['unshare']);
      const works =
        path &&
        (await run(path, ['-rm', 'true']).then(
          () => true,
          () => false,
        ));
      return works ? path : undefined;
    },
  },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof PROGRAMS;

const searches = new Map<ProgramName, Promise<string>>();

/** The program's path, installed into the cache if need be. Rejects with how to get it. */
export function requireProgram(name: ProgramName): Promise<string> {
  if (IS_QUICK_RUN && name !== 'chromium') {
    return Promise.reject(new Error(PROGRAMS[name].title + NOT_USED));
  }
  const search = searches.get(name) ?? find(PROGRAMS[name]);
  searches.set(name, search);
  return search;
}

async function find(program: Program): Promise<string> {
  const advice = `${program.title} is missing. To get it: ${program.howToGet}.`;
  const path = await program.find().catch((error: Error) => {
    throw new Error(`${advice}\nInstalling it failed: ${error.message}`, { cause: error });
  });
  if (!path) throw new Error(advice);
  return path;
}

/** The first of `names` that is on PATH or in one of the further folders. */
export function which(names: string[], further: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...further];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function library(name: string): string | undefined {
  return ['/usr/lib/x86_64-linux-gnu', '/usr/lib/aarch64-linux-gnu', '/usr/lib64', '/usr/lib']
    .map((folder) => join(folder, name))
    .find(existsSync);
}

function debianPostgresFolders(): string[] {
  const root = '/usr/lib/postgresql';
  const versions = existsSync(root) ? readdirSync(root) : [];
  return versions.sort((a, b) => Number(b) - Number(a)).map((v) => join(root, v, 'bin'));
}

async function fromConda(name: string, binary: string, cache = CACHE): Promise<string | undefined> {
  const prefix = join(cache, 'conda', name.replace('=', '-'));
  const installer = which(['micromamba', 'mamba', 'conda']);
  if (installer) {
    const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge'];
    await installOnce(prefix, () => run(installer, [...args, name]));
  }
  return [join(prefix, 'bin', binary), join(prefix, 'libexec/docker/cli-plugins', binary)].find(
    isExecutable,
  );
}
