import { isIPv4 } from 'node:net';

/** Whether traffic to a URL's host stays on this machine. */
export function isLoopback({ hostname }: URL): boolean {
  const host = hostname.toLowerCase();
  return host === 'localhost' || host === '[::1]' || (isIPv4(host) && host.startsWith('127.'));
}
