/**
 * A zone's name as the C library needs it. JavaScript ignores case, but `TZ=europe/berlin` silently
 * means UTC. A well-written alias is kept, since the name that it resolves to may not be installed.
 */
export function systemZone(name: string): string {
  const resolved = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
  const isAlias = resolved.toLowerCase() !== name.toLowerCase();
  const isWellWritten = !/(^|\/)[a-z]/.test(name) && name !== name.toUpperCase();
  return isAlias && isWellWritten ? name : resolved;
}
