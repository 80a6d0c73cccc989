import { Refusal } from '../contracts/errors.ts';

export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

export function diskFull(): Refusal {
  return new Refusal(
    507,
    'disk_full',
    'The disk is full, so nothing was saved. Free some space and try again.',
  );
}

/** An older program would misread a newer store, or damage it. */
export function refuseNewerFormat(store: string, found: number, known: number): void {
  if (found <= known) return;
  throw new Error(
    `${store} was written by a newer Almanac (format ${found}; this one knows ${known}). ` +
      'Upgrade Almanac to open it.',
  );
}
