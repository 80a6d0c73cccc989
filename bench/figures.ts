/** One line of the table. */
export interface Figure {
  work: string;
  measured: string;
  /** What it is compared with, measured in the same run. */
  floor?: string;
  ratio?: number;
  target: string;
  met: boolean;
}

export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(2)} s`;
  return `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6)} MB`;
}

export function whole(count: number): string {
  return Math.round(count).toLocaleString('en');
}

/** A time that may be at most `most` times its floor. */
export function againstFloor(work: string, ms: number, floorMs: number, most: number): Figure {
  const ratio = ms / floorMs;
  const times = { measured: duration(ms), floor: duration(floorMs) };
  return { work, ...times, ratio, target: `≤ ${most} ×`, met: ratio <= most };
}

/** In Markdown, padded so that it also reads well in a terminal. */
export function tableOf(figures: Figure[]): string {
  const titles = ['Work', 'Measured', 'Floor', 'Ratio', 'Target', 'Result'];
  const rows = figures.map(({ work, measured, floor = '', ratio, target, met }) => [
    work,
    measured,
    floor,
    ratio === undefined ? '' : `${ratio.toFixed(2)} ×`,
    target,
    met ? 'met' : 'MISSED',
  ]);
  const widths = titles.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [titles, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

/** Progress and detail go to standard error, so that standard output is the table alone. */
export function note(text: string): void {
  console.error(`[${String(Math.round(process.uptime())).padStart(3)} s] ${text}`);
}
