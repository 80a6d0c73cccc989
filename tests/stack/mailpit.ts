import { join } from 'node:path';
import { freePort, isListening, LOOPBACK } from './ports.ts';
import { requireProgram } from './programs.ts';
import { type Service, type ServiceOptions, startService } from './service.ts';

export interface Mailpit extends Service {
  /** Its SMTP address. */
  url: string;
  /** Its inbox in the browser, and its API under /api/v1. */
  webUrl: string;
}

export async function startMailpit(
  options: ServiceOptions & { webPort?: number } = {},
): Promise<Mailpit> {
  const command = await requireProgram('mailpit');
  const web = `${LOOPBACK}:${options.webPort ?? (await freePort())}`;
  const webUrl = `http://${web}`;
  const service = await startService(
    {
      name: 'Mailpit',
      prepare: async ({ port, folder }) => ({
        command,
        args: [],
        env: {
          MP_SMTP_BIND_ADDR: `${LOOPBACK}:${port}`,
          MP_UI_BIND_ADDR: web,
          MP_DATABASE: join(folder, 'mail.db'),
          MP_MAX_MESSAGES: '0',
          MP_SMTP_DISABLE_RDNS: 'true',
          MP_DISABLE_VERSION_CHECK: 'true',
        },
        ready: async () => (await isListening(port)) && (await fetch(`${webUrl}/readyz`)).ok,
      }),
    },
    options,
  );
  return Object.assign(service, { url: `smtp://${LOOPBACK}:${service.port}`, webUrl });
}
