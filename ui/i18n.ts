import { defaultI18nProvider, type I18nProvider } from 'react-admin';

/** Our words for react-admin's own labels. */
const LABELS: Record<string, string> = {
  'ra.navigation.next': 'Next page',
  'ra.navigation.previous': 'Previous page',
  'ra.navigation.page_range_info': '%{offsetBegin}–%{offsetEnd} of %{total}',
  'ra.input.password.toggle_hidden': 'Show what is typed',
  'ra.input.password.toggle_visible': 'Hide what is typed',
  'resources.auto-mail.fields.createdAt': 'Date created',
  'resources.auto-mail.fields.updatedAt': 'Date changed',
  'resources.instant-reports.fields.createdAt': 'Date created',
  'resources.instant-reports.fields.updatedAt': 'Date changed',
};

export const i18nProvider: I18nProvider = {
  ...defaultI18nProvider,
  translate(key, options) {
    const ours = Object.hasOwn(LABELS, key) && LABELS[key];
    if (ours) return defaultI18nProvider.translate(ours, { ...options, _: ours });
    // react-admin passes every label and message through here, people's own text included. That
    // must not be read as a template.
    if (!String(key).startsWith('ra.')) return options?._ ?? key;
    return defaultI18nProvider.translate(key, options);
  },
};
