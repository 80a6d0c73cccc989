import { causedBy } from '../../core/journal/cause.ts';
import { parseReport, reportDecider, reportStream } from '../../domain/reports.ts';
import { embeddedCore } from './embedded-core.ts';
import { autoMailFields } from './mail.ts';
import type { Env, Server } from './server.ts';

/** Restarts a server with a report of each kind in a zone that the API no longer takes. */
export async function storeReportsIn(timeZone: string, server: Server, env: Env = {}) {
  const { user } = await server.admin();
  await server.halt();
  const { journal } = await embeddedCore(server.dataDir);

  async function store(kind: 'instant_report' | 'auto_mail'): Promise<string> {
    const cause = causedBy({ id: user.id, username: user.username });
    const id = cause.commandId;
    const fields = autoMailFields({ name: `Stored ${kind}`, timeZone: undefined });
    const command = { type: 'Create', id, kind, ...parseReport(kind, fields, timeZone) } as const;
    await journal.execute(reportStream(kind, id), reportDecider, command, cause);
    return id;
  }

  const ids = { instant: await store('instant_report'), autoMail: await store('auto_mail') };
  await server.resume(env);
  return ids;
}
