import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, linter, setDiagnostics } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { alpha, Box, type Theme, useTheme } from '@mui/material';
import CodeMirror from '@uiw/react-codemirror';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import { useEvent } from 'react-admin';
import type { DatabaseSchema } from '../../../contracts/data-sources.ts';
import { MONOSPACE } from '../../theme/palette.ts';
import { sqlLanguage } from './sql-language.ts';
import { TableBrowser } from './TableBrowser.tsx';

/** Each has a contrast of at least 4.5 on its theme's paper. */
const INKS = {
  light: { keyword: '#1d4ed8', text: '#166534', number: '#9a3412', placeholder: '#7e22ce' },
  dark: { keyword: '#93c5fd', text: '#86efac', number: '#fdba74', placeholder: '#d8b4fe' },
};

function editorTheme({ palette }: Theme, minHeight: number): Extension {
  const ink = INKS[palette.mode];
  const highlights = HighlightStyle.define([
    { tag: [tags.keyword, tags.typeName], color: ink.keyword },
    { tag: tags.string, color: ink.text },
    { tag: [tags.number, tags.bool, tags.null], color: ink.number },
    { tag: tags.comment, color: palette.text.secondary, fontStyle: 'italic' },
  ]);
  const rules = {
    '&': { fontSize: '13px', color: palette.text.primary },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: MONOSPACE, lineHeight: '1.6' },
    '.cm-content': { padding: '8px 0', minHeight: `${minHeight}px` },
    '.cm-gutters': { background: 'transparent', border: 'none', color: palette.text.secondary },
    '.cm-lineNumbers .cm-gutterElement': { paddingLeft: '10px' },
    '.cm-placeholder': { color: palette.text.secondary, fontStyle: 'italic' },
    '.cm-sqlPlaceholder, .cm-sqlPlaceholder *': { color: ink.placeholder, fontWeight: '600' },
    '.cm-lintRange-error': { backgroundColor: alpha(palette.error.main, 0.14) },
    '.cm-tooltip': {
      background: palette.background.paper,
      border: `1px solid ${palette.divider}`,
      borderRadius: '6px',
      maxWidth: 'min(480px, 90vw)',
    },
  };
  return [
    EditorView.theme(rules, { dark: palette.mode === 'dark' }),
    syntaxHighlighting(highlights),
  ];
}

interface Props {
  label: string;
  /** Is shown while it is empty. */
  example: string;
  /** In pixels. */
  minHeight: number;
  value: string;
  onChange: (value: string) => void;
  schema: DatabaseSchema;
  placeholders: readonly string[];
  marks: Diagnostic[];
  /** The element that holds the field's hint or error. */
  describedBy: string;
  invalid: boolean;
  showTables: boolean;
}

const SETUP = {
  foldGutter: false,
  highlightActiveLine: false,
  highlightActiveLineGutter: false,
  highlightSelectionMatches: false,
  drawSelection: false,
  searchKeymap: false,
};

export default function SqlEditor(props: Props): ReactElement {
  const { value, onChange, schema, placeholders, marks, describedBy, invalid, showTables } = props;
  const { label, example, minHeight } = props;
  const theme = useTheme();
  const [view, setView] = useState<EditorView>();
  const look = useMemo(() => editorTheme(theme, minHeight), [theme, minHeight]);
  const language = useMemo(() => sqlLanguage(schema, placeholders), [schema, placeholders]);
  const extensions = useMemo(
    () => [
      language,
      // Marks are set from outside. This keeps their display installed across reconfiguration.
      linter(null),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        'aria-label': label,
        'aria-required': 'true',
        'aria-invalid': String(invalid),
        'aria-describedby': describedBy,
        tabindex: '0',
      }),
    ],
    [language, label, invalid, describedBy],
  );

  // A new handler would reconfigure the editor, and so close its completions, on every key.
  const handleChange = useEvent(onChange);

  useEffect(() => {
    const inRange = marks.filter(({ to }) => view && to <= view.state.doc.length);
    view?.dispatch(setDiagnostics(view.state, inRange));
  }, [view, marks]);

  function insert(text: string): void {
    if (!view) return;
    const { from } = view.state.selection.main;
    const touchesWord = /[\w*"`)]/.test(view.state.sliceDoc(Math.max(0, from - 1), from));
    view.dispatch(view.state.replaceSelection(touchesWord ? ` ${text}` : text));
    view.focus();
  }

  return (
    <Box
      sx={{
        display: 'flex',
        '& .cm-content:focus-visible': { outline: 'none' },
        flexDirection: { '@': 'column', '@560': 'row' },
        border: 1,
        borderRadius: 1,
        borderColor: invalid ? 'error.main' : 'action.disabled',
        '&:has(.cm-focused)': {
          outline: '2px solid',
          outlineOffset: -1,
          outlineColor: invalid ? 'error.main' : 'primary.main',
        },
      }}
    >
      <CodeMirror
        style={{ flex: 1, minWidth: 0 }}
        value={value}
        onChange={handleChange}
        onCreateEditor={setView}
        // Escape closes the list of completions here, and never the form.
        onKeyDown={(event) => event.key === 'Escape' && event.stopPropagation()}
        theme={look}
        extensions={extensions}
        basicSetup={SETUP}
        indentWithTab={false}
        maxHeight="380px"
        placeholder={`For example: ${example}`}
      />
      {showTables && <TableBrowser schema={schema} onInsert={insert} />}
    </Box>
  );
}
