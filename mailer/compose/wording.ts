import type { TEMPLATE_VARIABLES } from '../../contracts/auto-mail.ts';
import type { Period } from '../../contracts/schedule.ts';
import type { Config } from '../../core/config.ts';

export type Variables = Record<(typeof TEMPLATE_VARIABLES)[number], string>;

/** In one pass, so a value is never read as a template. An unknown name stays as it was typed. */
export function fillIn(template: string, variables: Variables): string {
  const values = new Map(Object.entries(variables));
  return template.replace(
    /\{\{\s*(\w+)\s*\}\}/g,
    (typed, name: string) => values.get(name) ?? typed,
  );
}

export function periodText({ startDate, endDate }: Period): string {
  return startDate === endDate ? startDate : `${startDate} to ${endDate}`;
}

export function sizeText(bytes: number): string {
  const [size, unit] = bytes < 1024 ** 2 ? [bytes / 1024, 'KB'] : [bytes / 1024 ** 2, 'MB'];
  return `${Number(size.toFixed(1))} ${unit}`;
}

export function deliveryUrl({ publicUrl }: Config, id: string): string {
  return `${publicUrl}/auto-mail/deliveries/${id}`;
}
