// The units and the theme, which this browser remembers.
import { Store, useStore } from './store';

export interface Preferences {
  units: 'binary' | 'decimal';
  theme: 'light' | 'dark';
}

function recall(key: keyof Preferences) {
  try {
    return localStorage.getItem(`ssdlab.${key}`);
  } catch {
    return null;
  }
}

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function currentTheme(): Preferences['theme'] {
  const theme = recall('theme');
  if (theme === 'light' || theme === 'dark') return theme;
  return systemIsDark.matches ? 'dark' : 'light';
}

export const preferences = new Store<Preferences>({
  units: recall('units') === 'decimal' ? 'decimal' : 'binary',
  theme: currentTheme(),
});

export const usePreferences = () => useStore(preferences);

export function prefer<Key extends keyof Preferences>(key: Key, value: Preferences[Key]) {
  try {
    localStorage.setItem(`ssdlab.${key}`, value);
  } catch {
    // Storage is switched off in this browser, so the choice lasts until the page is closed.
  }
  preferences.set({ ...preferences.value, [key]: value });
}

export function startPreferences() {
  const applyTheme = () => (document.documentElement.dataset.theme = preferences.value.theme);
  applyTheme();
  preferences.subscribe(applyTheme);
  systemIsDark.addEventListener('change', () => preferences.set({ ...preferences.value, theme: currentTheme() }));
}
