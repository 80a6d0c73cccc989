import { type Dispatch, type SetStateAction, useState } from 'react';

/** State that starts afresh when `owner` changes, and is never given out for another owner. */
export function useStateOf<T>(owner: unknown, initial: T): [T, Dispatch<SetStateAction<T>>] {
  const [value, setValue] = useState(initial);
  const [heldFor, setHeldFor] = useState(owner);
  if (heldFor === owner) return [value, setValue];
  setHeldFor(owner);
  setValue(initial);
  return [initial, setValue];
}
