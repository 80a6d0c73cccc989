import type { TypeFacts } from '../contracts/tables.ts';

export function integerRange(bits: number, isUnsigned = false): { min: string; max: string } {
  const count = 2n ** BigInt(bits);
  const min = isUnsigned ? 0n : -count / 2n;
  return { min: String(min), max: String(min + count - 1n) };
}

export function floatFacts(floatBits: 32 | 64): TypeFacts {
  return { type: 'decimal', floatBits, significantDigits: floatBits === 32 ? 6 : 15 };
}
