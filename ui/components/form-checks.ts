// How an input keeps the form around it from being sent.
import { useContext, useEffect } from 'react';
import { useEvent } from 'react-admin';
import { FormChecks, FormWaits } from './CheckedForm.tsx';

/** `check` runs before the form is sent. To refuse, it shows why and gives its input. */
export function useFormCheck(check: () => HTMLElement | null): void {
  const checks = useContext(FormChecks);
  const latest = useEvent(check);
  useEffect(() => {
    checks.add(latest);
    return () => void checks.delete(latest);
  }, [checks, latest]);
}

/** Runs a form's checks for what is not its submission. The first input to refuse gets the focus. */
export function passesChecks(checks: Iterable<() => HTMLElement | null>): boolean {
  const [refused] = [...checks].flatMap((check) => check() ?? []);
  refused?.focus();
  return !refused;
}

/** While `isBusy`, the input's value may yet change, so the form waits before it reads it. */
export function useFormWait(isBusy: boolean): void {
  const waits = useContext(FormWaits);
  useEffect(() => {
    if (!isBusy) return undefined;
    let end: () => void;
    const wait = new Promise<void>((resolve) => (end = resolve));
    waits.add(wait);
    return () => {
      waits.delete(wait);
      end();
    };
  }, [waits, isBusy]);
}
