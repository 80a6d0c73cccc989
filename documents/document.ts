import type { Branding } from '../contracts/branding.ts';
import type { Section } from '../contracts/layout.ts';
import type { RowStream } from '../contracts/rows.ts';
import type { Period } from '../contracts/schedule.ts';

/** One section with its rows. In a split report's mail, these are the recipient's own. */
export interface Part {
  section: Section;
  /** The section's title, or what stands in for an empty one. */
  name: string;
  locale: string;
  rowCount: number;
  /** The query has further rows, which a preview did not fetch. */
  isCut?: boolean;
  /** Its rows are those that a sort or a filter gave, and have no hidden columns. */
  isArranged?: boolean;
  /** The column whose value makes these rows one recipient's. It is a code, even if it is a number. */
  splitBy?: string;
  /** Tells the reader of a file how its rows were filtered. */
  filterNotes?: string[];
  /** The rows as the query gave them, hidden columns included. It can be called again. */
  open(): Promise<RowStream>;
}

/** A run's result with all that is needed to draw it. The screen, mail and files are made of this. */
export interface Document {
  /** The report's name. */
  title: string;
  description: string;
  locale: string;
  period: Period;
  parameters: { name: string; label: string; value: string }[];
  branding: Branding;
  parts: Part[];
}

export interface PerPart<T> {
  (part: Part): Promise<T>;
  /** For a part of which the answer is known already. */
  preset(part: Part, value: T): void;
}

/** Computes something once for each part, however many views ask for it. A failure is not kept. */
export function oncePerPart<T>(compute: (part: Part) => Promise<T>): PerPart<T> {
  const known = new WeakMap<Part, Promise<T>>();
  const preset = (part: Part, value: T): void => void known.set(part, Promise.resolve(value));
  const once = (part: Part): Promise<T> => {
    let result = known.get(part);
    if (!result) {
      result = compute(part);
      known.set(part, result);
      result.catch(() => known.delete(part));
    }
    return result;
  };
  return Object.assign(once, { preset });
}

/** Names the section in a warning, if the report has several. */
export function inSection(name: string, sectionCount: number, warning: string): string {
  return sectionCount > 1 ? `${name}: ${warning}` : warning;
}
