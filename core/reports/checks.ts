// The rules for a report's sections that need a setting or a library, and so are not in the contract.
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import { usableBy } from '../../contracts/choices.ts';
import { invalid, Refusal } from '../../contracts/errors.ts';
import { type Section, sectionName } from '../../contracts/layout.ts';
import { MAX_LAYOUT_BYTES } from '../../contracts/limits.ts';
import { ownRowsMessages } from '../../contracts/own-rows.ts';
import {
  misplacedListMessage,
  misplacedLists,
  unusedOwnRows,
} from '../../contracts/parameter-uses.ts';
import { DATE_PLACEHOLDERS, type Parameter } from '../../contracts/parameters.ts';
import { scanSql } from '../../contracts/placeholders.ts';
import { queriesOf, type ReportDefinition } from '../../contracts/reports.ts';
import type { Dialect } from '../../contracts/tables.ts';
import { isFormat } from '../../documents/excel-format.ts';
import type { Core } from '../core.ts';
import { defaultDialect, loadDataSource } from '../data-sources/warehouses.ts';

/** A report's queries count together. */
export function checkQuerySize({ config }: Core, queries: string[]): void {
  const most = config.limits.maxSqlBytes;
  if (Buffer.byteLength(queries.join('')) <= most) return;
  const subject = queries.length > 1 ? 'The SQL queries together are' : 'The SQL query is';
  const message = `${subject} over the limit of ${most} bytes (MAX_SQL_BYTES)`;
  throw new Refusal(413, 'too_large', message, { errors: { query: message } });
}

export function checkLayouts(sections: Section[]): void {
  const layouts = JSON.stringify(sections.map(({ query: _query, ...layout }) => layout));
  if (Buffer.byteLength(layouts) > MAX_LAYOUT_BYTES) {
    const message = `The sections' layouts together are over the limit of ${MAX_LAYOUT_BYTES} bytes`;
    throw new Refusal(413, 'too_large', message, { errors: { sections: message } });
  }
  for (const [at, { columns }] of sections.entries()) {
    const bad = columns.find(({ format }) => format !== undefined && !isFormat(format));
    if (!bad) continue;
    throw invalid({
      sections: `sections.${at}.columns: the format of "${bad.name}" is not one that Excel takes: ${bad.format}. Use a point for decimals and a comma for thousands, whatever the locale, and put words in double quotes, as in #,##0.00 "kg"`,
    });
  }
}

/** Choices are listed before the later parameters have values, so they cannot use those. */
function checkChoicesQueries(parameters: Parameter[], dialect: Dialect): void {
  for (const declared of parameters) {
    const { label, choicesQuery: sql } = declared;
    if (sql === undefined) continue;
    const usable = [
      ...DATE_PLACEHOLDERS,
      ...usableBy(declared, parameters).map(({ name }) => name),
    ];
    const unknown = scanSql(sql, dialect).placeholders.find(({ name }) => !usable.includes(name));
    if (unknown) {
      const message = `The choices of ${label} cannot use :${unknown.name}. They can use the dates, and the parameters above ${label}`;
      throw invalid({ parameters: message });
    }
    const [misplaced] = misplacedLists(sql, dialect, parameters);
    if (misplaced)
      throw invalid({
        parameters: `The choices of ${label}: ${misplacedListMessage(misplaced.name)}`,
      });
  }
}

/** A list must stand where one can, and an own-rows parameter must limit at least one query. */
export async function checkParameterUses(
  core: Core,
  definition: ReportDefinition & Partial<Pick<AutoMailDefinition, 'waitUntil'>>,
): Promise<void> {
  const { parameters, dataSourceId } = definition;
  if (parameters.length === 0) return;
  const source = await loadDataSource(core, dataSourceId);
  const dialect = source?.definition.dialect ?? defaultDialect(core.config);
  checkChoicesQueries(parameters, dialect);
  const [inWait] = misplacedLists(definition.waitUntil?.query ?? '', dialect, parameters);
  if (inWait) throw invalid({ waitUntil: misplacedListMessage(inWait.name) });
  const queries = queriesOf(definition);
  for (const [section, query] of queries.entries()) {
    const [misplaced] = misplacedLists(query, dialect, parameters);
    if (!misplaced) continue;
    const place = queries.length > 1 ? `${sectionName(definition, section)}: ` : '';
    const message = place + misplacedListMessage(misplaced.name);
    throw new Refusal(400, 'invalid', message, {
      errors: { [section === 0 ? 'query' : 'sections']: message },
      details: { section, position: misplaced.start },
    });
  }
  const unusedIn = queries.map((query) => unusedOwnRows(query, dialect, parameters));
  const unused = parameters.find((each) => unusedIn.every((list) => list.includes(each)));
  if (unused) throw invalid({ parameters: ownRowsMessages.unused(unused) });
}
