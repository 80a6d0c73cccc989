import fc from 'fast-check';

/** A few edits, each of which drops some bytes and inserts random ones or one of `marks`. */
export function editsWith(marks: string) {
  const insert = fc.oneof(
    fc.uint8Array({ maxLength: 2 }),
    fc.constantFrom(...marks).map((text) => Buffer.from(text)),
  );
  const edit = fc.record({ at: fc.nat(), drop: fc.nat(3), insert });
  return fc.array(edit, { minLength: 1, maxLength: 4 });
}

export function mutated(
  original: string | Uint8Array,
  edits: { at: number; drop: number; insert: Uint8Array }[],
): Buffer {
  return edits.reduce((bytes: Buffer, { at, drop, insert }) => {
    const start = at % bytes.length;
    return Buffer.concat([bytes.subarray(0, start), insert, bytes.subarray(start + drop)]);
  }, Buffer.from(original));
}

export function mutationsOf(text: string, marks: string): fc.Arbitrary<string> {
  return editsWith(marks).map((edits) => mutated(text, edits).toString());
}
