import type { CompletionSource } from '@codemirror/autocomplete';
import { MySQL, PostgreSQL, sql, SQLite } from '@codemirror/lang-sql';
import { syntaxTree } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import type { DatabaseSchema } from '../../../contracts/data-sources.ts';
import { scanSql } from '../../../contracts/placeholders.ts';
import type { Dialect } from '../../../contracts/tables.ts';
import { tablesIn } from './query-warnings.ts';

/** Reserved words that people give to tables and columns. Left bare, `user` is the account's name. */
const RESERVED = new Set(
  `all case check column current_date current_time current_timestamp current_user default desc end
   from group index interval key limit offset order range rank references row rows select table to
   user values when where window`.split(/\s+/),
);

/** A column's name as it must be written in a query. */
export function columnSql(name: string, dialect: Dialect): string {
  const plain = dialect === 'postgres' ? /^[a-z_][a-z\d_]*$/ : /^[a-z_]\w*$/i;
  if (plain.test(name) && !RESERVED.has(name.toLowerCase())) return name;
  const quote = dialect === 'mysql' ? '`' : '"';
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

export function tableSql(name: string, dialect: Dialect): string {
  const parts = dialect === 'postgres' ? name.split('.') : [name];
  return parts.map((part) => columnSql(part, dialect)).join('.');
}

const DIALECTS = { sqlite: SQLite, postgres: PostgreSQL, mysql: MySQL };

function placeholderSource(names: readonly string[]): CompletionSource {
  const options = names.map((name) => ({ label: `:${name}`, type: 'variable', boost: 9 }));
  return (context) => {
    const typed = context.matchBefore(/:+\w*/);
    if (!typed || typed.text.startsWith('::')) return null;
    return { from: typed.from, options, validFor: /^:\w*$/ };
  };
}

/** The library offers columns only after `table.`; this offers those of the query's tables. */
function bareColumnSource(schema: DatabaseSchema): CompletionSource {
  return (context) => {
    const typed = context.matchBefore(/[.:]?\w*/);
    if (!typed || /^[.:]/.test(typed.text) || (typed.text === '' && !context.explicit)) return null;
    const options = tablesIn(context.state.doc.toString(), schema).flatMap((table) =>
      table.columns.map(({ name, declaredType }) => ({
        label: name,
        apply: columnSql(name, schema.dialect),
        detail: declaredType.toLowerCase(),
        type: 'property',
        boost: 5,
      })),
    );
    return { from: typed.from, options, validFor: /^\w*$/ };
  };
}

function outsideText(source: CompletionSource): CompletionSource {
  return (context) => {
    const { name } = syntaxTree(context.state).resolveInner(context.pos, -1);
    return /String|Comment|Quoted/.test(name) ? null : source(context);
  };
}

function placeholderMarks(dialect: Dialect): Extension {
  const mark = Decoration.mark({ class: 'cm-sqlPlaceholder' });
  return EditorView.decorations.compute(['doc'], (state) => {
    const { placeholders } = scanSql(state.doc.toString(), dialect);
    return Decoration.set(placeholders.map(({ start, end }) => mark.range(start, end)));
  });
}

/** Highlighting, and completion of keywords, tables, columns and placeholders. */
export function sqlLanguage(schema: DatabaseSchema, placeholders: readonly string[]): Extension {
  const dialect = DIALECTS[schema.dialect];
  const tables = schema.tables.map(({ name, columns }) => [name, columns.map((each) => each.name)]);
  const sources = [placeholderSource(placeholders), bareColumnSource(schema)];
  return [
    sql({ dialect, schema: Object.fromEntries(tables), upperCaseKeywords: true }),
    sources.map((source) => dialect.language.data.of({ autocomplete: outsideText(source) })),
    placeholderMarks(schema.dialect),
  ];
}
