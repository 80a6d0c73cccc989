import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseSettings, SETTING_NAMES } from './settings.ts';

it('has defaults, and takes an empty variable as unset', () => {
  expect(
    parseSettings({
      PORT: '',
      MAX_QUERY_ROWS: '7',
      MAIL_ALLOWED_DOMAINS: ' Example.com, @b.example ',
    }),
  ).toMatchObject({
    HOST: '127.0.0.1',
    PORT: 3000,
    RETAIN_DAYS: 400,
    MAIL_ALLOWED_DOMAINS: ['example.com', 'b.example'],
    limits: { maxQueryRows: 7, maxQuerySeconds: 600 },
  });
});

it.each([
  [{ PORT: '80a' }, 'PORT must be a whole number from 0 to 65535'],
  [{ SECRET_KEY: 'hunter2' }, 'SECRET_KEY must be at least 32 characters'],
  [{ TIME_ZONE: 'Berlin' }, 'TIME_ZONE is not a time zone'],
  [{ REGISTRATION: 'yes' }, 'REGISTRATION: Invalid option'],
  [
    { PUBLIC_URL: 'https://example.com/almanac' },
    'PUBLIC_URL must be a scheme, a host and a port, with no path',
  ],
  [{ MAX_QUERY_SECONDS: '0' }, 'MAX_QUERY_SECONDS must be a whole number'],
  [{ MAX_QUERY_SECONDS: '99999999' }, 'MAX_QUERY_SECONDS must be a whole number'],
  [{ WAREHOUSE_URL: 'oracle://a:hunter2@db/x' }, 'WAREHOUSE_URL cannot be used'],
  [{ SMTP_URL: 'http://a:hunter2@mail' }, 'SMTP_URL cannot be used'],
  [{ EVENTSTORE_URL: 'kurrentdb://a:hunter2@db' }, 'EVENTSTORE_URL must start with esdb://'],
  [
    { MONGODB_URL: 'mongodb://db/x' },
    'MONGODB_URL is set, so EVENTSTORE_URL and KAFKA_BROKERS and SECRET_KEY must be set too',
  ],
])('names the setting and the cause, and no secret, for %j', (env, message) => {
  expect(() => parseSettings(env)).toThrow(message);
  expect(() => parseSettings(env)).not.toThrow('hunter2');
});

it('has every setting in the manual', () => {
  const manual = readFileSync(new URL('../docs/settings.md', import.meta.url), 'utf8');
  expect(SETTING_NAMES.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
