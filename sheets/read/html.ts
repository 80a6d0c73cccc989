import { decodeHTMLStrict } from 'entities';

const MARKUP: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;', '"': '&quot;' };
const INLINE_TAG = /<\/?(?!(?:table|t[rdh]|br)[\s/>])[a-z][^<>]*>/gi;

/**
 * Prepares a web page for SheetJS, from its first table on. SheetJS knows only a few entities and
 * drops the spaces beside a tag, so entities are decoded and inline tags removed here.
 */
export function htmlTables(page: string): string {
  return page
    .slice(Math.max(0, page.search(/<table[\s>]/i)))
    .replace(/<\/(?:p|div|li)>/gi, ' ')
    .replace(INLINE_TAG, '')
    .replace(/&#?\w{1,32};/g, (entity) => {
      const character = decodeHTMLStrict(entity);
      return MARKUP[character] ?? character;
    });
}
