import { defaultI18nProvider, type I18nProvider } from 'react-admin';

/** Our words for react-admin's own labels. */
const LABELS: Record<string, string> = {
  'ra.navigation.next': 'Next page',
  'ra.navigation.previous': 'Previous page',
  'ra.navigation.page_range_info': '%{offsetBegin}–%{offsetEnd} of %{total}',
  'ra.input.password.toggle_hidden': 'Show what is typed',
  'ra.input.password.toggle_visible': 'Hide what is typed',
};

export const i18nProvider: I18nProvider = {
  ...defaultI18nProvider,
  translate(key, options) {
    // react-admin passes every label and message through here, people's own text included. That
    // must not be read as a template.
    if (!String(key).startsWith('ra.')) return options?._ ?? key;
    const ours = LABELS[key];
    if (ours) return defaultI18nProvider.translate(ours, { ...options, _: ours });
    return defaultI18nProvider.translate(key, options);
  },
};
