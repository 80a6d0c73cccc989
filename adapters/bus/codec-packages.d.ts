// These two packages come without types.

declare module 'kafkajs-snappy' {
  export default function codec(): { decompress(batch: Buffer): Promise<Buffer> };
}

declare module 'lz4js' {
  const lz4: { decompress(frame: Uint8Array): Uint8Array };
  export default lz4;
}
