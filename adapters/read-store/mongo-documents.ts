import type { Doc } from './port.ts';

export interface StoredDoc {
  _id: string;
  position: string;
  [field: string]: unknown;
}

/**
 * Queries see only scalars and lists of them. Anything deeper is kept as JSON text: its keys may be
 * users' column names, and BSON refuses some of those and gives others, such as `$ref`, a meaning.
 */
export function toStored(doc: Doc): StoredDoc {
  const stored: StoredDoc = { _id: doc.id, position: doc.position };
  for (const field in doc) {
    const value: unknown = doc[field as keyof Doc];
    if (field !== 'id') stored[field] = isFlat(value) ? value : { json: JSON.stringify(value) };
  }
  return stored;
}

export function fromStored<T extends Doc>({ _id, ...fields }: StoredDoc): T {
  const doc: Record<string, unknown> = { id: _id };
  for (const [field, value] of Object.entries(fields)) {
    doc[field] = isFlat(value) ? value : JSON.parse((value as { json: string }).json);
  }
  return doc as T;
}

function isFlat(value: unknown): boolean {
  return Array.isArray(value) ? value.every(isScalar) : isScalar(value);
}

function isScalar(value: unknown): boolean {
  return value === null || typeof value !== 'object';
}
