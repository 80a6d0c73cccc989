import { expect, it } from 'vitest';
import { hostOf, shownUrl } from './destination-urls.ts';

it.each([
  ['slack', 'https://chat.example/services/team/bot/token', 'https://chat.example/…'],
  ['teams', 'https://flow.example:443/run?sig=token', 'https://flow.example/…'],
  ['webhook', 'https://erp.example/api/v2/month-end', 'https://erp.example/api/v2/month-end'],
  ['webhook', 'https://erp.example/hook?code=token', 'https://erp.example/hook?…'],
  ['webhook', 'https://erp.example/hooks/catch/1234/abc/', 'https://erp.example/hooks/catch/…'],
  ['webhook', 'https://erp.example/qwertzuiopasdfgh', 'https://erp.example/…'],
  ['sftp', 'sftp://ann@files.example/In/2026', 'sftp://ann@files.example/In/2026'],
] as const)('shows the %s URL %s as %s', (type, url, shown) => {
  expect(shownUrl(type, url)).toBe(shown);
});

it('tells servers apart by scheme, host and port alone', () => {
  expect(hostOf('sftp://ann@Files.example:22/in')).toBe(hostOf('sftp://bob@files.example/out'));
  const others = [
    'https://a.example',
    'http://a.example',
    'https://a.example:8443',
    'https://a.example@b.example',
  ];
  expect(new Set(others.map(hostOf)).size).toBe(others.length);
  expect(hostOf('no URL')).toBeNull();
});
