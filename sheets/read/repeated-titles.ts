/** Whether a mapping's title may name one of several columns that bear the same title. */
export function isNumbered(title: string): boolean {
  return /\(\d+\)$/.test(title);
}

/**
 * Numbers the titles that share a key from the left, as "Tel (1)" and "Tel (2)". A number that
 * would give another column's title is passed over.
 */
export function numberRepeats(titles: string[], keyOf: (title: string) => string): string[] {
  const times = new Map<string, number>();
  titles.forEach((title) => times.set(keyOf(title), (times.get(keyOf(title)) ?? 0) + 1));
  const lastNumbers = new Map<string, number>();
  return titles.map((title) => {
    const key = keyOf(title);
    if (title.trim() === '' || times.get(key) === 1) return title;
    const numbered = (number: number): string => `${title.trim()} (${number})`;
    let number = (lastNumbers.get(key) ?? 0) + 1;
    while (times.has(keyOf(numbered(number)))) number++;
    lastNumbers.set(key, number);
    return numbered(number);
  });
}
