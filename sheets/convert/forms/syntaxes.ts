import type { Outcome } from '../reading.ts';

/** The ways to write these that leave PostgreSQL nothing to guess. It checks the rest. */
const SYNTAXES = {
  // It takes 10.5 for 10.5.0.0/16.
  network: {
    pattern: /[/:]|^\d+\.\d+\.\d+\.\d+$/,
    reason: 'is not a network such as 192.168.1.0/24',
  },
  // It splits digits that have lost a leading zero in the wrong places.
  macAddress: {
    pattern:
      /^(?:[\da-f]{2}[-:.]?){6}(?:[\da-f]{2}[-:.]?[\da-f]{2})?$|^[\da-f]{1,2}(?:[-:][\da-f]{1,2}){5}$/i,
    reason: 'is not a MAC address such as 08:00:2b:01:02:03',
  },
  // It takes 12,50 for a point.
  coordinates: {
    pattern: /^(?:[([{<]|-?[\d.]+, |-?\d+\.\d+,-?\d+\.)/,
    reason: 'could hold a decimal comma. Write each point in brackets, such as (1.5,2)',
  },
  // It takes 10:30 for the word 10 in position 30, and drops a backslash.
  lexemes: {
    pattern: /^(?!(?:.*\s)?[^\s']*(?:\d:\d|\\))/s,
    reason:
      "has a word that would be read as a position or an escape. Put it in quotes, such as '10:30'",
  },
};

export function checkSyntax(written: string, form: keyof typeof SYNTAXES): Outcome {
  const { pattern, reason } = SYNTAXES[form];
  const text = written.trim();
  return pattern.test(text) ? text : { reason };
}
