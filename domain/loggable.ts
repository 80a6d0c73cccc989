const IPV4 = /(?:\d{1,3}\.){3}\d{1,3}/g;
const COLON_RUN = /(?:IPv6:)?[\da-f]*(?::[\da-f]*){2,}/gi;
const MASK = '(IP address)';
const MAX_LENGTH = 400;

/** Makes a mail server's answer fit for the event log, which may hold no IP address. */
export function loggable(words: string): string {
  // A time of day has colons too, but neither two in a row nor seven.
  const isIpv6 = (run: string): boolean => run.includes('::') || run.split(':').length > 7;
  return words
    .slice(0, 10 * MAX_LENGTH)
    .replace(IPV4, MASK)
    .replace(COLON_RUN, (run) => (isIpv6(run) ? MASK : run))
    .replace(/\s+/g, ' ')
    .slice(0, MAX_LENGTH);
}
