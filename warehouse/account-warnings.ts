const ADVICE = 'Use an account that can only SELECT, and a second one for uploads.';

export const SUPERUSER_WARNING =
  "The report account is a superuser or may use the server's files, so a report could read " +
  `them or end other connections. ${ADVICE}`;

export function canWriteWarning(places: readonly string[]): string {
  const more = places.length > 3 ? ` and ${places.length - 3} more` : '';
  return `The report account can write to ${places.slice(0, 3).join(', ')}${more}. ${ADVICE}`;
}
