import type { ReactElement } from 'react';

export interface Choice {
  value: string | number;
  label: string;
}

/** `{a: 'A'}` as choices. */
export function choicesOf(labels: Record<string, string>): Choice[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}

export function Options({ choices, blank }: { choices: Choice[]; blank?: string }): ReactElement {
  return (
    <>
      {blank !== undefined && <option value="">{blank}</option>}
      {choices.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </>
  );
}
