import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** Where a path really leads, even if its last parts do not exist yet. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  const parent = dirname(path);
  return parent === path ? path : join(realPath(parent), basename(path));
}

function holds(outer: string, inner: string): boolean {
  const way = relative(realPath(outer), realPath(inner));
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/**
 * Other systems read the folder, and admins choose where in it files are written. So it must be
 * apart from the data folder, with its log and its key.
 */
export function exportDirOf(setting: string | undefined, dataDir: string): string | null {
  if (setting === undefined) return null;
  const exportDir = resolve(setting);
  if (holds(exportDir, dataDir) || holds(dataDir, exportDir)) {
    throw new Error(
      `EXPORT_DIR must be apart from the data folder, ${dataDir}: neither may hold the other`,
    );
  }
  return exportDir;
}
