// Slack, Teams and webhooks, each against a local receiver.
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { makeCertificate } from '../../tests/stack/certificate.ts';
import { type HttpReceiver, startHttpReceiver } from '../../tests/stack/http-receiver.ts';
import { LOOPBACK } from '../../tests/stack/ports.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { digestOf, failureOf, fileOf, MB, messageOf, send } from './fixtures.suite.ts';
import type { ChatConfig, Message, WebhookConfig } from './port.ts';
import { connect, probeDestination, testDestination } from './transports.ts';
import { MAX_WEBHOOK_FILE_BYTES } from './webhook.ts';

const describeTls = await describeWith('openssl');

const PATH = '/services/T0AB/s3cr3tPath?sig=s3cr3t%2BQuery';
const SECRET = 'a shared sécret';
type Type = (ChatConfig | WebhookConfig)['type'];

async function receiving(type: Type): Promise<HttpReceiver & { config: WebhookConfig }> {
  const receiver = await startHttpReceiver();
  onTestFinished(receiver.stop);
  const config = { type, url: receiver.url + PATH, secret: SECRET } as WebhookConfig;
  return { ...receiver, config };
}

async function posted(type: Type, message: Message) {
  const { config, requests } = await receiving(type);
  await send(config, message);
  expect(requests).toMatchObject([{ method: 'POST', path: PATH }]);
  expect(requests[0].headers['content-type']).toMatch(/^application\/json/);
  return requests[0];
}

function nodesOf(value: any): any[] {
  if (typeof value !== 'object' || value === null) return [];
  return [value, ...Object.values(value).flatMap(nodesOf)];
}

describe.each(['slack', 'teams', 'webhook'] as const)('%s', (type) => {
  it('tells temporary answers from final ones, and follows no redirect', async () => {
    const { config, answer, requests } = await receiving(type);
    const temporary = [401, 403, 408, 429, 500, 503];
    const statuses = [...temporary, 301, 302, 307, 308, 400, 404, 410, 413];
    for (const status of statuses) {
      answer({ status, headers: { location: '/elsewhere' }, body: 'their_reason' });
      expect(await failureOf(send(config, messageOf()))).toMatchObject({
        message: expect.stringContaining(`(HTTP ${status})`),
        temporary: temporary.includes(status),
        detail: 'their_reason',
      });
    }
    expect(requests.map(({ path }) => path)).toEqual(statuses.map(() => PATH));
  });

  it('never quotes its URL, even if the other side does', async () => {
    const { config, answer, url, stop } = await receiving(type);
    const echoes = [config.url, decodeURIComponent(PATH), encodeURIComponent(config.url)];
    answer({ status: 404, body: `Cannot POST ${echoes.join(' or ')}` });
    const refused = await failureOf(send(config, messageOf()));
    await stop();
    const failures = [refused, await failureOf(send(config, messageOf()))];
    expect(refused.detail).toContain('Cannot POST');
    expect(JSON.stringify(failures)).not.toMatch(/s3cr3t|T0AB/);
    expect(JSON.stringify(failures)).not.toContain(new URL(url).hostname);
  });

  it('posts once in a test, and nothing in a probe', async () => {
    const { config, requests, stop } = await receiving(type);
    await probeDestination(config);
    expect(await testDestination(config)).toContain('test message');
    expect(requests.map(({ body }) => String(body))).toEqual([
      expect.stringContaining('This is a test from Almanac'),
    ]);
    await stop();
    expect(await failureOf(probeDestination(config))).toMatchObject({
      message: 'The server refused the connection',
      temporary: true,
    });
  });
});

describe('a receiver that misbehaves', () => {
  it('is left alone as long as it asks, up to a day', async () => {
    const { config, answer } = await receiving('slack');
    const waitFor = async (header: string) => {
      answer({ status: 429, headers: { 'retry-after': header } });
      return (await failureOf(send(config, messageOf()))).retryAfterMs;
    };
    expect(await waitFor('30')).toBe(30_000);
    expect(await waitFor(new Date(Date.now() + 3_600_000).toUTCString())).toBeGreaterThan(
      3_000_000,
    );
    expect(await waitFor('9'.repeat(400))).toBe(86_400_000);
    expect(await waitFor('soon')).toBeUndefined();
  });

  it('is given up on when it is silent or trickles, and at once on a signal', async () => {
    const { config, answer } = await receiving('webhook');
    const stalled = { message: 'The destination did not answer within 0.5 s', temporary: true };
    answer(() => {});
    expect(await failureOf(send(config, messageOf(), { patienceMs: 500 }))).toMatchObject(stalled);
    answer((_request, response) => {
      const drip = setInterval(() => response.write(' '), 20);
      response.on('close', () => clearInterval(drip));
    });
    expect(await failureOf(send(config, messageOf(), { patienceMs: 500 }))).toMatchObject(stalled);

    const stop = new AbortController();
    answer(() => stop.abort());
    expect((await failureOf(send(config, messageOf(), stop))).message).toContain('stopped');
  });

  it('has only the start of an endless answer read', async () => {
    const { config, answer } = await receiving('webhook');
    answer((_request, response) => {
      const flood = (): void => void response.write('x'.repeat(MB));
      response.writeHead(500).on('drain', flood);
      flood();
    });
    const { message, detail } = await failureOf(send(config, messageOf()));
    expect([message, detail?.length]).toEqual(['The server failed (HTTP 500)', 501]);
  });

  it('is asked again at once only if it drops a connection that was kept open', async () => {
    const { config, answer, requests } = await receiving('webhook');
    const connection = connect(config);
    onTestFinished(connection.close);
    const { signal } = new AbortController();
    answer((_request, response) => void response.destroy(), 1);
    expect((await failureOf(connection.send(messageOf(), signal))).temporary).toBe(true);
    await connection.send(messageOf(), signal);
    answer((_request, response) => void response.destroy(), 1);
    await connection.send(messageOf([], { id: 'again' }), signal);
    expect(requests.slice(2).map(({ json }) => json.id)).toEqual(['again', 'again']);
  });

  it.each([
    ['teams', 'Microsoft Teams endpoint returned HTTP error 429 with ContextId 1', true],
    ['slack', '{"ok": false, "error": "not_authed"}', false],
    ['slack', '<!DOCTYPE html><title>Sign in</title>', false],
  ] as const)('fails %s by a 200 that says %s', async (type, body, temporary) => {
    const { config, answer } = await receiving(type);
    answer({ status: 200, body });
    expect(await failureOf(send(config, messageOf()))).toMatchObject({ temporary });
  });
});

describeTls('a receiver whose certificate is not trusted', () => {
  it('gets nothing', async () => {
    let requests = 0;
    const server = createServer(await makeCertificate(), (_, response) => {
      requests++;
      response.end();
    });
    await once(server.listen(0, LOOPBACK), 'listening');
    onTestFinished(() => void server.close());
    const url = `https://${LOOPBACK}:${(server.address() as AddressInfo).port}${PATH}`;
    const failure = { message: "The server's TLS certificate is not trusted", temporary: true };
    expect(await failureOf(send({ type: 'slack', url }, messageOf()))).toMatchObject(failure);
    expect(await failureOf(probeDestination({ type: 'slack', url }))).toMatchObject(failure);
    expect(requests).toBe(0);
  });
});

const MARKUP = '<!channel> <https://x.example|pay> [pay](https://x.example) *a* & :smile:';
const marked = messageOf([], {
  subject: MARKUP,
  figures: [{ label: MARKUP, value: '{{DATE(2026-01-01T00:00:00Z)}}' }],
  warnings: [MARKUP],
});

function longest(character: string): Message {
  const text = character.repeat(2000);
  return messageOf([], {
    subject: text,
    figures: Array(23).fill({ label: text, value: text }),
    warnings: Array(6).fill(text),
  });
}

describe("Slack's message", () => {
  it('has the subject, the period, the figures, the warnings and the link', async () => {
    const file = { ...fileOf('a.csv', ''), open: () => Promise.reject(new Error('Not needed')) };
    const { json } = await posted('slack', messageOf([file], { warnings: ['Rows were cut'] }));
    expect(
      nodesOf(json.blocks).flatMap(({ text }) => (typeof text === 'string' ? [text] : [])),
    ).toEqual([
      'Sales in November',
      '2026-11-01 to 2026-11-30',
      'Revenue\n$1,234.50',
      '⚠ Rows were cut',
      '<https://almanac.example/deliveries/delivery-1|Open in Almanac>',
    ]);
  });

  it("keeps users' text out of markup", async () => {
    const { json, body } = await posted('slack', marked);
    const holders = nodesOf(json.blocks).filter(({ text }) => text?.includes?.('channel'));
    expect(holders).toMatchObject(Array(3).fill({ type: 'plain_text', emoji: false }));
    expect(json).toMatchObject({
      mrkdwn: false,
      text: expect.stringContaining('&lt;!channel&gt;'),
    });
    expect(String(body).match(/</g)).toHaveLength(1);
  });

  it.each(['&', '🧾', ' '])("stays within Slack's limits when all is %j", async (character) => {
    const { json, body } = await posted('slack', longest(character));
    expect(json.blocks.length).toBeLessThanOrEqual(50);
    for (const { type, text, fields = [] } of json.blocks) {
      expect(text?.text.length ?? 0).toBeLessThanOrEqual(type === 'header' ? 150 : 3000);
      expect(fields.length).toBeLessThanOrEqual(10);
      for (const field of fields) expect(field.text.length).toBeLessThanOrEqual(2000);
    }
    expect(String(body)).not.toMatch(/"text":"\s*"|\\ud83e/);
    expect(String(body)).toContain('Not shown here: 3 more figures and 1 more warning.');
  });
});

describe("Teams' card", () => {
  it('has the subject, the period, the figures, the warnings and the link', async () => {
    const { json } = await posted('teams', messageOf([], { warnings: ['Rows were cut'] }));
    expect(json).toMatchObject({
      type: 'message',
      attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive' }],
    });
    const { body, actions } = json.attachments[0].content;
    expect(body.map(({ inlines }) => inlines.map(({ text }) => text).join(''))).toEqual([
      'Sales in November',
      '2026-11-01 to 2026-11-30',
      'Revenue: $1,234.50',
      '⚠ Rows were cut',
    ]);
    expect(actions).toMatchObject([{ type: 'Action.OpenUrl', url: marked.link }]);
  });

  it("keeps users' text out of Markdown and of date functions", async () => {
    const { json, body } = await posted('teams', marked);
    const holders = nodesOf(json).filter(({ text }) => text?.includes(MARKUP));
    expect(holders.map(({ type }) => type)).toEqual(Array(3).fill('TextRun'));
    expect(String(body)).not.toContain('{{DATE(');
  });

  it('stays under 28 KB', async () => {
    expect((await posted('teams', longest('東'))).body.length).toBeLessThan(21_000);
  });
});

describe("a webhook's body", () => {
  it('has the message and its files, and is signed', async () => {
    const content = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));
    const message = messageOf([fileOf('Größe.csv', content), fileOf('empty.csv', '')], {
      key: 'W',
    });
    const { json, body, headers } = await posted('webhook', message);
    const [name, contentType] = ['Größe.csv', 'text/csv'];
    const sha256 = digestOf(content);
    expect(json).toEqual({
      ...message,
      type: 'report',
      sentAt: expect.stringMatching(/^\d{4}-.*Z$/),
      files: [
        { name, contentType, size: 300_000, sha256, content: content.toString('base64') },
        expect.objectContaining({ size: 0, content: '' }),
      ],
    });
    expect(headers['x-hub-signature-256']).toBe(
      `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`,
    );
  });

  it("passes the manual's check, unless it is altered, unsigned or old", async () => {
    const manual = readFileSync(new URL('../../docs/destinations.md', import.meta.url), 'utf8');
    const [, code] = /```js\n(.*?)```/s.exec(manual);
    const { verify } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

    const { body, headers, json } = await posted('webhook', messageOf([fileOf('a.csv', 'é')]));
    expect(verify(body, headers, SECRET)).toEqual(json);
    expect(verify(body, headers, 'another secret')).toBeNull();
    expect(verify(body, {}, SECRET)).toBeNull();
    expect(verify(Buffer.from(String(body).replace('234', '934')), headers, SECRET)).toBeNull();
    expect(verify(body, headers, SECRET, Date.now() + 3_600_000)).toBeNull();
  });

  it('takes files up to the limit, and stops reading an endless one', async () => {
    const { config, requests } = await receiving('webhook');
    const full = fileOf('full.csv', Buffer.alloc(MAX_WEBHOOK_FILE_BYTES));
    await send(config, messageOf([full]));

    let isClosed = false;
    async function* endless(): AsyncGenerator<Buffer> {
      try {
        for (;;) yield Buffer.alloc(MB);
      } finally {
        isClosed = true;
      }
    }
    for (const files of [
      [full, fileOf('b.csv', 'x')],
      [{ ...full, open: async () => endless() }],
    ]) {
      expect(await failureOf(send(config, messageOf(files)))).toMatchObject({
        message: expect.stringContaining('limit of 10 MB'),
        temporary: false,
      });
    }
    expect([requests.length, isClosed]).toEqual([1, true]);
  });
});
