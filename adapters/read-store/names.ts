/** Names become part of queries, so only these few shapes are let through. */
function checked(kind: string, shape: RegExp, name: string): string {
  if (!shape.test(name)) throw new Error(`${JSON.stringify(name)} is no valid ${kind} name`);
  return name;
}

export function fieldName(field: string): string {
  return checked('field', /^[A-Za-z]\w*$/, field);
}

/** What the names of all of a generation's tables or collections start with. */
export function generationPrefix(generation: string): string {
  return `read_${checked('generation', /^[a-z0-9]+$/, generation)}_`;
}

export function storedName(generation: string, collection: string): string {
  return generationPrefix(generation) + checked('collection', /^[A-Za-z][\w-]*$/, collection);
}

export function indexFields(fields: string[]): string[] {
  return fields.includes('id') ? fields : [...fields, 'id'];
}
