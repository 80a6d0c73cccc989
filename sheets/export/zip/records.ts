export interface Entry {
  /** ASCII. */
  name: string;
  /** Where the entry's local header starts. */
  offset: number;
  crc: number;
  size: number;
  packedSize: number;
}

const FULL_32 = 0xffffffff;
const FULL_16 = 0xffff;
const VERSION_PLAIN = 20;
const VERSION_ZIP64 = 45;
const SIZES_FOLLOW_DATA = 0x08;
const DEFLATED = 8;
/** 1 January 1980, so that the same rows always make the same file. */
const DOS_DATE = 0x21;
const ZIP64_EXTRA = 0x0001;

function u16(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 2);
  values.forEach((value, index) => bytes.writeUInt16LE(value, index * 2));
  return bytes;
}

function u32(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  values.forEach((value, index) => bytes.writeUInt32LE(value, index * 4));
  return bytes;
}

function u64(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 8);
  values.forEach((value, index) => bytes.writeBigUInt64LE(BigInt(value), index * 8));
  return bytes;
}

function capped(value: number): number {
  return Math.min(value, FULL_32);
}

export function localHeader(name: string): Buffer {
  return Buffer.concat([
    u32(0x04034b50),
    u16(VERSION_PLAIN, SIZES_FOLLOW_DATA, DEFLATED, 0, DOS_DATE),
    u32(0, 0, 0),
    u16(name.length, 0),
    Buffer.from(name),
  ]);
}

export function dataDescriptor({ crc, size, packedSize }: Entry): Buffer {
  const sizes = Math.max(size, packedSize) >= FULL_32 ? u64 : u32;
  return Buffer.concat([u32(0x08074b50, crc), sizes(packedSize, size)]);
}

/** Zip64 fields appear only for figures that need them, since older readers refuse them. */
function centralHeader({ name, offset, crc, size, packedSize }: Entry): Buffer {
  const large = u64(...[size, packedSize, offset].filter((value) => value >= FULL_32));
  const extra = large.length > 0 ? Buffer.concat([u16(ZIP64_EXTRA, large.length), large]) : large;
  const version = large.length > 0 ? VERSION_ZIP64 : VERSION_PLAIN;
  return Buffer.concat([
    u32(0x02014b50),
    u16(version, version, SIZES_FOLLOW_DATA, DEFLATED, 0, DOS_DATE),
    u32(crc, capped(packedSize), capped(size)),
    u16(name.length, extra.length, 0, 0, 0),
    u32(0, capped(offset)),
    Buffer.from(name),
    extra,
  ]);
}

/** All that follows the last entry, which ends at `offset`. */
export function centralDirectory(entries: readonly Entry[], offset: number): Buffer {
  const directory = Buffer.concat(entries.map(centralHeader));
  const count = Math.min(entries.length, FULL_16);
  const needsZip64 = offset >= FULL_32 || count === FULL_16;
  return Buffer.concat([
    directory,
    ...(needsZip64 ? [zip64End(entries.length, directory.length, offset)] : []),
    u32(0x06054b50),
    u16(0, 0, count, count),
    u32(directory.length, capped(offset)),
    u16(0),
  ]);
}

function zip64End(count: number, size: number, offset: number): Buffer {
  const fields = Buffer.concat([
    u16(VERSION_ZIP64, VERSION_ZIP64),
    u32(0, 0),
    u64(count, count, size, offset),
  ]);
  const locator = Buffer.concat([u32(0x07064b50, 0), u64(offset + size), u32(1)]);
  return Buffer.concat([u32(0x06064b50), u64(fields.length), fields, locator]);
}
