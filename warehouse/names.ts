import type { Dialect } from '../contracts/tables.ts';

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function backtickName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

export const QUOTE: Record<Dialect, (name: string) => string> = {
  sqlite: quoteName,
  postgres: quoteName,
  mysql: backtickName,
};

/** The item with exactly this name, or else the only one that differs from it just in case. */
export function findByName<T extends { name: string }>(
  items: readonly T[],
  name: string,
): T | undefined {
  const exact = items.find((item) => item.name === name);
  if (exact) return exact;
  const alike = items.filter((item) => item.name.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : undefined;
}
