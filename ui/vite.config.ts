import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

const server = `http://127.0.0.1:${process.env.PORT ?? 3000}`;

/** The server sends these copies to browsers that accept them, and so compresses nothing itself. */
const compressedCopies: Plugin = {
  name: 'compressed-copies',
  writeBundle({ dir = '' }, bundle) {
    // The highest quality takes seconds more, for a few percent.
    const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
    for (const name of Object.keys(bundle).filter((each) => /\.(js|css)$/.test(each))) {
      const bytes = readFileSync(join(dir, name));
      writeFileSync(join(dir, `${name}.gz`), gzipSync(bytes, { level: 9 }));
      writeFileSync(join(dir, `${name}.br`), brotliCompressSync(bytes, { params }));
    }
  },
};

export default defineConfig({
  root: import.meta.dirname,
  plugins: [react(), compressedCopies],
  build: {
    outDir: '../dist/ui',
    emptyOutDir: true,
    // The content security policy allows no data: URLs for fonts.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1300,
    reportCompressedSize: false,
  },
  // The sources in ui/api/ share their prefix with the API, and must not be proxied.
  server: { proxy: { '^/api/(?!.*\\.tsx?(\\?|$))': server, '/samples/': server } },
});
