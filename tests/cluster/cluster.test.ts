import { Kafka, logLevel } from 'kafkajs';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Client, clientFor, grant, newUser } from '../harness/client.ts';
import { clockIn, csvOf, deliveryWhen, newAutoMail, PATIENTLY } from '../harness/mail.ts';
import { almanac } from '../harness/process.ts';
import { csvRows, endOf, MARCH, newReport, runToEnd, xlsxRows } from '../harness/reports.ts';
import { describeWith } from '../stack/skip.ts';
import { type Cluster, startCluster } from './cluster.ts';
import { startTraffic } from './traffic.ts';

const describeServices = await describeWith('postgres', 'mongodb', 'kafka');
const TOPIC = 'almanac.deliveries';
const VERY_PATIENTLY = { timeout: 150_000, interval: 250 };

describeServices('two of each role on the services', { timeout: 300_000 }, () => {
  let cluster: Cluster;
  let one: Client;
  let other: Client;
  let db: pg.Client;
  let slow: any;
  let due: any[];
  let held: any;

  beforeAll(async () => {
    cluster = await startCluster();
    [one, other] = cluster.admins;
    db = new pg.Client(cluster.warehouseUrl);
    await db.connect();

    // These two take their time, so they start here and are checked after the other tests.
    const report = await newAutoMail(one, { query: 'SELECT 1 AS one FROM pg_sleep(35)' });
    slow = {
      ...(await other.ok('POST', `/reports/auto-mail/${report.id}/run`)),
      address: report.mailTo[0],
    };
    const scheduleTime = clockIn(1.25);
    due = await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        newAutoMail(cluster.admins[n % 2], { scheduleTime, query: `SELECT ${n} AS n` }),
      ),
    );
    held = await newAutoMail(one, {
      scheduleTime,
      query: "SELECT n, 'held' || n || '@example.com' AS email FROM generate_series(1, 3) n",
      waitUntil: { query: 'SELECT false', hours: 1 },
      mailTo: [],
      burstRecipients: 'data',
      burstColumn: 'email',
    });
  }, 300_000);
  afterAll(() => Promise.all([cluster?.stop(), db?.end()]));

  const sleepers = async (seconds) =>
    (
      await db.query(
        `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep' AND query LIKE '%(${seconds})%'`,
      )
    ).rowCount;

  it('makes one first admin, and serves health on every role but the API only on its own', async () => {
    expect((await other.list('/admin/users')).total).toBe(1);
    for (const { url } of [...cluster.projectors, ...cluster.mailers]) {
      const answers = await Promise.all(
        ['/healthz', '/readyz', '/metrics', '/admin/users'].map(clientFor(url, one.token).get),
      );
      expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 404]);
    }
  });

  it('uploads, reports and mails, whichever process is asked', async () => {
    const validationRules = [{ column: 'qty', type: 'dataType', value: 'integer' }];
    const upload = await one.ok('POST', '/uploads', {
      name: 'Stock',
      tableName: 'stock',
      columnMapping: { Sku: 'sku', Qty: 'qty' },
      validationRules,
      createTable: true,
    });
    const form = new FormData();
    form.set('file', new Blob(['Sku,Qty\n007,4\n008,many\n']), 'stock.csv');
    expect(await other.ok('POST', `/uploads/${upload.id}/batches`, form)).toMatchObject({
      successful: 1,
      failed: 1,
    });

    const query = 'SELECT sku, qty FROM stock';
    const started = await one.ok(
      'POST',
      `/reports/instant/${(await newReport(other, query)).id}/execute`,
      MARCH,
    );
    const { downloadUrl, excelUrl } = await endOf(other, started.id);
    expect(csvRows((await other.get(downloadUrl)).bytes)).toEqual([
      ['sku', 'qty'],
      ['007', '4'],
    ]);
    expect(await xlsxRows((await other.get(excelUrl)).bytes)).toEqual([
      ['sku', 'qty'],
      ['007', 4],
    ]);

    const report = await newAutoMail(one, { query });
    await deliveryWhen(one, (await other.ok('POST', `/reports/auto-mail/${report.id}/run`)).id, [
      'sent',
    ]);
    expect(cluster.smtp.messagesTo(report.mailTo[0]).map(csvOf)).toEqual([['sku,qty', '007,4']]);
  });

  it('cancels through one API process a run that the other started', async () => {
    const { id } = await one.ok(
      'POST',
      `/reports/instant/${(await newReport(one, 'SELECT pg_sleep(500)')).id}/execute`,
      MARCH,
    );
    await expect.poll(() => sleepers(500)).toBe(1);
    await other.ok('POST', `/reports/executions/${id}/cancel`);
    await expect.poll(() => sleepers(500)).toBe(0);
    expect((await endOf(one, id)).status).toBe('cancelled');
  });

  it('refuses a revoked user at once on both API processes while projections are stopped', async () => {
    const report = await newReport(one, 'SELECT 1');
    const user = await newUser(one);
    const { id } = await grant(one, user, 'instant_report', report.id, 'execute');
    await endOf(user, (await user.ok('POST', `/reports/instant/${report.id}/execute`, MARCH)).id);
    const seen = () =>
      Promise.all(
        cluster.apis.map(async ({ url }) => {
          const client = clientFor(url, user.token);
          const lists = await Promise.all(
            ['/reports/instant', '/reports/executions', '/uploads'].map((path) =>
              client.list(path),
            ),
          );
          return [
            (await client.get(`/reports/instant/${report.id}`)).status,
            ...lists.map(({ total }) => total),
          ];
        }),
      );
    expect(await seen()).toEqual(Array(2).fill([200, 1, 1, 1]));

    await Promise.all(cluster.projectors.map((projector) => projector.halt()));
    const [upload] = (await one.list('/uploads')).uploads;
    const [revoked] = await Promise.all([
      other.delete(`/admin/access/${id}`),
      one.ok('PUT', `/uploads/${upload.id}`, { restricted: true }),
    ]);
    expect([revoked.status, revoked.headers.get('x-projections-lagging')]).toEqual([200, 'true']);
    expect(await seen()).toEqual(Array(2).fill([404, 0, 0, 0]));
    await Promise.all(cluster.projectors.map((projector) => projector.resume()));
    await expect.poll(async () => (await one.list('/admin/access')).total).toBe(0);
  });

  it('refuses at once on both API processes whoever leaves a group, while projections are stopped', async () => {
    const [leaver, stayer] = await Promise.all([newUser(one), newUser(other)]);
    const memberIds = [leaver.user.id, stayer.user.id];
    const group = await one.ok('POST', '/admin/groups', { name: 'Finance', memberIds });
    const folder = await other.ok('POST', '/folders', { name: 'Monthly' });
    const report = await newReport(one, 'SELECT 1', { folderId: folder.id });
    const target = { resourceType: 'folder', resourceId: folder.id, accessLevel: 'execute' };
    await other.ok('POST', '/admin/access', { groupId: group.id, ...target, runOnly: true });
    const run = await runToEnd(leaver, report.id);
    const seenBy = ({ token }: Client) =>
      Promise.all(
        cluster.apis.map(async ({ url }) => {
          const client = clientFor(url, token);
          const lists = ['/reports/instant', '/reports/executions', '/folders'];
          return [
            (await client.post(`/reports/instant/${report.id}/execute`, MARCH)).status,
            (await client.get(run.downloadUrl)).status,
            ...(await Promise.all(lists.map(async (path) => (await client.list(path)).total > 0))),
          ];
        }),
      );
    const allowed = Array(2).fill([202, 200, true, true, true]);
    const refused = Array(2).fill([404, 404, false, false, false]);
    expect(await seenBy(leaver)).toEqual(allowed);

    await Promise.all(cluster.projectors.map((projector) => projector.halt()));
    const left = await other.put(`/admin/groups/${group.id}`, { memberIds: [stayer.user.id] });
    expect([left.status, left.headers.get('x-projections-lagging')]).toEqual([200, 'true']);
    expect(await Promise.all([leaver, stayer].map(seenBy))).toEqual([refused, allowed]);

    await one.ok('PUT', `/reports/instant/${report.id}`, { folderId: null });
    // The folder itself is still theirs to see.
    expect(await seenBy(stayer)).toEqual(Array(2).fill([404, 404, false, false, true]));
    await Promise.all(cluster.projectors.map((projector) => projector.resume()));
    const filter = { folderId: folder.id };
    await expect.poll(async () => (await one.list('/reports/instant', { filter })).total).toBe(0);
  });

  it('sets a malformed message aside, and goes on', async () => {
    const producer = new Kafka({
      brokers: cluster.kafka.brokers,
      logLevel: logLevel.NOTHING,
    }).producer();
    await producer.connect();
    await producer.send({
      topic: TOPIC,
      messages: ['not json', '{"deliveryId":7}', '{"deliveryId":"unknown"}'].map((value) => ({
        key: 'k',
        value,
      })),
    });
    await producer.send({ topic: TOPIC, messages: [{ key: 'k', value: 'the last' }] });
    await producer.disconnect();
    const setAside = () =>
      cluster.mailers
        .map((mailer) => mailer.output())
        .join()
        .match(/A message was set aside/g)?.length;
    await expect.poll(setAside, PATIENTLY).toBeGreaterThanOrEqual(3);
    const report = await newAutoMail(one);
    expect(
      (await deliveryWhen(one, (await one.ok('POST', `/reports/auto-mail/${report.id}/run`)).id))
        .status,
    ).toBe('sent');
  });

  it("sends a report that outlasts Kafka's group timeout once", async () => {
    expect((await deliveryWhen(one, slow.id)).status).toBe('sent');
    expect(cluster.smtp.messagesTo(slow.address)).toHaveLength(1);
  });

  // The one test that waits for a real minute. The others move their server's clock.
  it('sends exactly 20 mails for 20 reports due in the same minute', async () => {
    const sent = async () =>
      (await one.list('/reports/deliveries', { filter: { trigger: 'schedule', status: 'sent' } }))
        .total;
    await expect.poll(sent, VERY_PATIENTLY).toBe(20);
    expect(due.map(({ mailTo }) => cluster.smtp.messagesTo(mailTo[0]).map(csvOf))).toEqual(
      due.map((_, n) => [['n', `${n}`]]),
    );
  });

  it('ends a wait, sends statements, and takes one resend of two that both API processes get', async () => {
    const waiting = async () => (await other.ok('GET', '/dashboard')).waitingDeliveries;
    await expect.poll(waiting, PATIENTLY).toMatchObject([{ reportId: held.id }]);
    const [{ id }] = await waiting();
    cluster.smtp.answer('held2@example.com', 550, 1);
    await one.ok('POST', `/reports/deliveries/${id}/send-now`, {});
    expect(await deliveryWhen(other, id)).toMatchObject({ status: 'partial', counts: { sent: 2 } });

    const answers = await Promise.all(
      cluster.admins.map((admin) => admin.send('POST', `/reports/deliveries/${id}/resend`, {})),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([202, 409]);
    await deliveryWhen(one, answers.find(({ status }) => status === 202).body.id, ['sent']);
    const got = [1, 2, 3].map((n) =>
      cluster.smtp.messagesTo(`held${n}@example.com`).map((mail) => csvOf(mail)[1]),
    );
    expect(got).toEqual([1, 2, 3].map((n) => [`${n},held${n}@example.com`]));
  });

  describe('under a steady stream of commands and deliveries', () => {
    let traffic: ReturnType<typeof startTraffic>;
    /** When a mail may have been accepted by the server and not yet recorded. */
    const crashes: number[] = [];

    beforeAll(() => void (traffic = startTraffic(cluster.admins)));
    afterAll(() => traffic.stop());

    /** Waits until commands that were sent from now on have been answered. */
    async function moreRounds() {
      const wanted = traffic.rounds.length + 2;
      await expect.poll(() => traffic.rounds.length, PATIENTLY).toBeGreaterThanOrEqual(wanted);
      return traffic.rounds.at(-1);
    }

    async function expectListedAndMailed(admin = one) {
      const { name, reportId, deliveryId } = await moreRounds();
      const listed = async () =>
        (await admin.list('/reports/auto-mail', { filter: { id: reportId } })).reports[0]?.name;
      await traffic.slowDuring(async () => {
        await expect.poll(listed, PATIENTLY).toBe(name);
        await deliveryWhen(admin, deliveryId, ['sent']);
      });
    }

    it.each(['apis', 'projectors', 'mailers'])(
      'goes on when either of the %s is killed',
      async (role) => {
        for (const [index, server] of cluster[role].entries()) {
          // An API process dies as a round begins, and the others as its mail is on the way.
          if (role !== 'apis') await moreRounds();
          await server.halt();
          if (role === 'mailers') crashes.push(Date.now());
          await expectListedAndMailed(cluster.admins[1 - index]);
          await traffic.slowDuring(server.resume);
        }
      },
    );

    it('goes on when a projector stalls and wakes, and while the read models are rebuilt', async () => {
      for (const projector of cluster.projectors) {
        process.kill(projector.pid(), 'SIGSTOP');
        await expectListedAndMailed().finally(() => process.kill(projector.pid(), 'SIGCONT'));
      }
      expect((await almanac(['rebuild'], cluster.apis[0].env)).code).toBe(0);
      await expectListedAndMailed();
    });

    it.each([
      ['mongo', 'MongoDB'],
      ['eventStore', 'EventStoreDB'],
    ])('answers 503 within 5 s without %s, and recovers', async (service, name) => {
      await cluster[service].halt();
      const asked = cluster.admins.flatMap(({ url, token }) =>
        ['/api/reports/instant', '/api/admin/system-health', '/readyz'].map(async (path) => {
          const response = await fetch(url + path, {
            headers: { authorization: `Bearer ${token}` },
            signal: AbortSignal.timeout(5000),
          });
          return [response.status, (await response.json()).message];
        }),
      );
      const answers = await Promise.all(asked).finally(() =>
        traffic.slowDuring(cluster[service].resume),
      );
      expect(answers).toEqual(Array(6).fill([503, `${name} is unreachable`]));
      await moreRounds();
      await expectListedAndMailed();
    });

    it.each([
      ['kafka', /Kafka/],
      ['smtp', /SMTP/],
    ])('keeps serving without %s, and health names it', async (service, name) => {
      const failing = async () =>
        JSON.stringify(
          (await one.ok('GET', '/admin/system-health')).details.filter(
            ({ status }) => status === 'error',
          ),
        );
      await cluster[service].halt();
      if (service === 'smtp') crashes.push(Date.now());
      await Promise.all([expect.poll(failing, PATIENTLY).toMatch(name), moreRounds()]).finally(() =>
        traffic.slowDuring(cluster[service].resume),
      );
      await expect.poll(failing, PATIENTLY).not.toMatch(name);
      await expectListedAndMailed();
    });

    it('has lost no command and no mail, and repeated a mail only across a crash', async () => {
      await traffic.stop();
      expect(traffic.surprises).toEqual([]);
      const unsent = () =>
        one.list('/reports/deliveries', {
          filter: { status: ['queued', 'running', 'retrying', 'partial', 'failed'] },
        });
      const others = async () =>
        (await unsent()).deliveries.filter(({ reportId }) => reportId !== held.id);
      await expect.poll(others, VERY_PATIENTLY).toEqual([]);
      const { reports } = await other.list('/reports/auto-mail', {
        filter: { q: 'traffic' },
        range: [0, 999],
      });
      expect(reports.map(({ name }) => name)).toEqual(traffic.rounds.map(({ name }) => name));

      for (const { address } of traffic.rounds) {
        const mails = cluster.smtp.messagesTo(address);
        expect(new Set(mails.map(({ messageId }) => messageId)).size).toBe(1);
        for (const repeated of mails.slice(0, -1)) {
          expect(
            crashes.some((crash) => Math.abs(crash - cluster.arrivals.get(repeated)) < 2000),
          ).toBe(true);
        }
      }
    });
  });

  it('stops each role cleanly, and rebuilds read models equal to the live ones', async () => {
    expect((await one.ok('POST', '/audit/verify')).problems).toEqual([]);
    const writers = [...cluster.apis, ...cluster.mailers];
    expect(await Promise.all(writers.map((server) => server.halt('SIGTERM')))).toEqual([
      0, 0, 0, 0,
    ]);
    await expect.poll(cluster.readModels, PATIENTLY).not.toBeNull();
    const live = await cluster.readModels();
    await almanac(['rebuild'], cluster.apis[0].env);
    const rebuilt = await cluster.readModels();
    expect(rebuilt.generation).not.toBe(live.generation);
    expect(live.records.deliveries.length).toBeGreaterThan(40);
    expect(rebuilt.records).toEqual(live.records);
  });
});
