import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { changeOf, instant, line, version } from './fields.ts';
import { dialect, table } from './tables.ts';

/** The URLs hold addresses and passwords, so they are in the vault, under `secretId`. */
const definition = z.object({
  name: z.string(),
  dialect,
  database: z.string(),
  secretId: z.string(),
});
export type DataSourceDefinition = z.infer<typeof definition>;

const about = { dataSourceId: z.string(), name: z.string() };

export const dataSourceEvents = {
  DataSourceAdded: definition.extend(about),
  DataSourceUpdated: z.object({ ...about, version, ...changeOf(definition) }),
  DataSourceRemoved: z.object(about),
};
export type DataSourceEvent = EventOf<typeof dataSourceEvents>;

const databaseUrl = line('A connection URL is required', 2000).regex(
  /^(postgres(ql)?|mysql|mariadb):\/\/./,
  'The URL must start with postgres:// or mysql://',
);

export const createDataSource = z.object({
  name: line('Data source name is required'),
  url: databaseUrl,
  uploadUrl: z.preprocess((url) => (url === '' ? null : url), databaseUrl.nullish()),
});

/** A URL sent back as it was answered keeps its stored password. */
export const updateDataSource = createDataSource.extend({ version }).partial();

export const dataSource = z.object({
  id: z.string(),
  name: z.string(),
  dialect,
  /** Without the password. */
  url: z.string().nullable(),
  uploadUrl: z.string().nullable(),
  /** The source `default`, which the settings define and the API cannot change. */
  builtIn: z.boolean(),
  createdAt: instant.nullable(),
  version,
});
export type DataSource = z.infer<typeof dataSource>;

export const dataSourceTest = z.object({
  ok: z.boolean(),
  error: z.string().nullable(),
  warnings: z.array(z.string()),
});
export type DataSourceTest = z.infer<typeof dataSourceTest>;

export const databaseSchema = z.object({ dialect, tables: z.array(table) });
export type DatabaseSchema = z.infer<typeof databaseSchema>;
