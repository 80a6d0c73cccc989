import { useEffect } from 'react';
import { observable } from './observable.ts';

/** Whether anything on the page holds input that leaving it would lose. */
export const hasUnsavedInput = observable(false);

let holders = 0;

function count(change: 1 | -1): void {
  holders += change;
  hasUnsavedInput.set(holders > 0);
}

/** While `isUnsaved`, leaving the page asks first, and a session that ends keeps the page. */
export function useUnsavedInput(isUnsaved: boolean): void {
  useEffect(() => {
    if (!isUnsaved) return;
    count(1);
    return () => count(-1);
  }, [isUnsaved]);
}
