// Keys that work on every page: "/" searches, and "g" with a letter goes to a page of the menu.
import { navigate } from '../lib/router';
import type { MenuItem } from './routes';

export function followShortcuts(items: MenuItem[]): () => void {
  let previousKey = '';
  const onKey = (event: KeyboardEvent) => {
    const isTyping = event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const destination = previousKey === 'g' && items.find(({ key }) => key === event.key);
    const search = event.key === '/' && document.querySelector<HTMLElement>('input[type=search]');
    previousKey = event.key;
    if (destination) navigate(destination.href);
    if (search) {
      event.preventDefault();
      search.focus();
    }
  };
  addEventListener('keydown', onKey);
  return () => removeEventListener('keydown', onKey);
}
