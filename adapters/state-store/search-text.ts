import type { LogEntry } from './port.ts';

/** Stores fold letter case differently, or only for ASCII, so it is folded before they see it. */
export function folded(text: string): string {
  return text.toLowerCase();
}

/** What a search of the logs looks through. */
export function searchText({ message, requestId, context }: LogEntry): string {
  return folded([message, requestId ?? '', context].join('\n'));
}
