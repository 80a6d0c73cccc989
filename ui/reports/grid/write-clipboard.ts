import type { Clip } from './clipboard.ts';

/**
 * Says whether the browser took it, which it does only soon after a click or a key. Unlike
 * `navigator.clipboard`, this works on plain http and leaves the HTML as it is.
 */
export function writeClipboard({ text, html }: Clip): boolean {
  let isWritten = false;
  function onCopy(event: ClipboardEvent): void {
    if (!event.clipboardData) return;
    event.clipboardData.setData('text/plain', text);
    event.clipboardData.setData('text/html', html);
    event.preventDefault();
    isWritten = true;
  }
  // Safari copies only while some text is selected.
  const standIn = document.body.appendChild(document.createElement('span'));
  standIn.textContent = '.';
  window.getSelection()?.selectAllChildren(standIn);
  document.addEventListener('copy', onCopy);
  const isAllowed = document.execCommand('copy');
  document.removeEventListener('copy', onCopy);
  window.getSelection()?.removeAllRanges();
  standIn.remove();
  return isAllowed && isWritten;
}
