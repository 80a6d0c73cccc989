import { isIPv6 } from 'node:net';

/** Some proxies forward the client's port, which changes with each connection. */
const WITH_PORT = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/;
const LONGEST = 64;

function groupsOf(ipv6: string): number[] {
  // A URL spells it in one way: in hexadecimal throughout, with at most one `::`.
  const { hostname } = new URL(`http://[${ipv6.replace(/%.*/, '')}]`);
  const [head = [], tail = []] = hostname
    .slice(1, -1)
    .split('::')
    .map((part) => part.split(':').filter(Boolean));
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  return [...head, ...zeros, ...tail].map((group) => parseInt(group, 16));
}

/** What the throttles count as one client. One IPv6 subscriber has a whole /64 to choose from. */
export function clientAddress(ip: string): string {
  const [, bracketed, ipv4] = WITH_PORT.exec(ip) ?? [];
  const bare = bracketed ?? ipv4 ?? ip;
  if (!isIPv6(bare)) return bare.slice(0, LONGEST);
  const groups = groupsOf(bare);
  const hex = groups.map((group) => group.toString(16));
  const isMappedIpv4 = hex.slice(0, 6).join(':') === '0:0:0:0:0:ffff';
  if (!isMappedIpv4) return `${hex.slice(0, 4).join(':')}::/64`;
  return groups
    .slice(6)
    .flatMap((group) => [group >> 8, group & 0xff])
    .join('.');
}
