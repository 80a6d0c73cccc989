import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Client } from '../harness/client.ts';
import { newAddress, newAutoMail, runNow } from '../harness/mail.ts';
import { type Server, startServer } from '../harness/server.ts';

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
});
afterAll(() => server?.stop());

it('sends nothing by hand if the report changed since it was shown', async () => {
  const shown = await newAutoMail(admin);
  const path = `/reports/auto-mail/${shown.id}`;
  const { version, mailTo } = await admin.ok('PUT', path, { mailTo: [newAddress()] });
  for (const action of ['run', 'test']) {
    expect(await admin.post(`${path}/${action}`, { version: shown.version })).toMatchObject({
      status: 409,
      body: { code: 'stale_version' },
    });
  }
  expect((await admin.list('/reports/deliveries')).total).toBe(0);

  for (const body of [{ version }, {}]) {
    expect((await runNow(admin, shown, body)).recipients).toMatchObject([{ address: mailTo[0] }]);
  }
});
