import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { alpha, type Theme } from '@mui/material/styles';
import { MONOSPACE } from '../../theme/palette.ts';

/** Each has a contrast of at least 4.5 on its theme's paper. */
const INKS = {
  light: { keyword: '#1d4ed8', text: '#166534', number: '#9a3412', placeholder: '#7e22ce' },
  dark: { keyword: '#93c5fd', text: '#86efac', number: '#fdba74', placeholder: '#d8b4fe' },
};

export function editorTheme({ palette }: Theme): Extension {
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
    '.cm-content': { padding: '8px 0', minHeight: '168px' },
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
