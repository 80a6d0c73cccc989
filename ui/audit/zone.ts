import { createContext, useContext } from 'react';

export const READERS_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The time zone in which every audit view reads and shows dates. */
export const AuditZone = createContext(READERS_ZONE);

export function useZone(): string {
  return useContext(AuditZone);
}
