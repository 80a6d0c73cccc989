// The entry points. Each type's code and library are loaded when it is first used.
import { checkConfig } from './check-config.ts';
import { final } from './failures.ts';
import type { Connection, DestinationConfig, Transports } from './port.ts';
import { NEVER_STOPPED, type Transport } from './transport.ts';

export { checkConfig };

/** How long the other side may leave one step unanswered: in a delivery, a test, and a probe. */
const SEND_PATIENCE_MS = 60_000;
const TEST_PATIENCE_MS = 15_000;
const PROBE_PATIENCE_MS = 5_000;

export const transports: Transports = {
  connect,
  testDestination,
  probeDestination,
  readHostKey,
  checkConfig,
};

export function connect(config: DestinationConfig, patienceMs = SEND_PATIENCE_MS): Connection {
  let opening: Promise<Transport> | undefined;
  return {
    async send(message, signal) {
      opening ??= open(config, patienceMs);
      await (await opening).send(message, signal);
    },
    async close() {
      await opening?.then((transport) => transport.close()).catch(() => {});
    },
  };
}

export async function testDestination(config: DestinationConfig): Promise<string> {
  const transport = await open(config, TEST_PATIENCE_MS);
  return transport.test().finally(() => transport.close());
}

export async function probeDestination(config: DestinationConfig): Promise<void> {
  const transport = await open(config, PROBE_PATIENCE_MS);
  await transport.probe().finally(() => transport.close());
}

export async function readHostKey(url: string): Promise<string> {
  const { offeredFingerprint } = await import('./sftp/sign-in.ts');
  return offeredFingerprint(url, { patienceMs: TEST_PATIENCE_MS, signals: [NEVER_STOPPED] });
}

async function open(config: DestinationConfig, patienceMs: number): Promise<Transport> {
  // An encrypted key is slow to open, so signing in is left to find a fault in it.
  const [problem] = Object.values(await checkConfig(config, { opensKey: false }));
  if (problem) throw final(`The destination's settings are wrong. ${problem}`);
  switch (config.type) {
    case 'folder':
      return (await import('./folder.ts')).openFolder(config, patienceMs);
    case 'sftp':
      return (await import('./sftp/sftp.ts')).openSftp(config, patienceMs);
    case 's3':
      return (await import('./s3/s3.ts')).openS3(config, patienceMs);
    case 'slack':
    case 'teams':
      return (await import('./chat/chat.ts')).openChat(config, patienceMs);
    case 'webhook':
      return (await import('./webhook.ts')).openWebhook(config, patienceMs);
  }
}
