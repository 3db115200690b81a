// The units and the theme, which this browser remembers. A link's `units` hold for its page.
import { address, changeQuery } from './router';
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

export const isUnitSystem = (text: unknown): text is Preferences['units'] => text === 'binary' || text === 'decimal';

let preferredUnits: Preferences['units'] = recall('units') === 'decimal' ? 'decimal' : 'binary';

export const preferences = new Store<Preferences>({ units: preferredUnits, theme: currentTheme() });

export const usePreferences = () => useStore(preferences);

export function prefer<Key extends keyof Preferences>(key: Key, value: Preferences[Key]) {
  try {
    localStorage.setItem(`ssdlab.${key}`, value);
  } catch {
    // Storage is switched off in this browser, so the choice lasts until the page is closed.
  }
  if (isUnitSystem(value)) {
    preferredUnits = value;
    changeQuery({ units: value });
  }
  preferences.set({ ...preferences.value, [key]: value });
}

/** Keeps the units of the page and of its address alike. Binary ones go without saying. */
function followUnits() {
  let path = '';
  const follow = () => {
    const { pathname, searchParams } = address.value;
    const named = searchParams.get('units');
    const usual = pathname === path ? preferences.value.units : preferredUnits;
    const units = isUnitSystem(named) ? named : usual;
    path = pathname;
    if (units !== preferences.value.units) preferences.set({ ...preferences.value, units });
    // A saved comparison has units of its own, which its page puts there.
    const isSaved = searchParams.has('name');
    if (!named && !isSaved && (units !== 'binary' || units !== preferredUnits)) changeQuery({ units });
  };
  follow();
  address.subscribe(follow);
}

export function startPreferences() {
  const applyTheme = () => (document.documentElement.dataset.theme = preferences.value.theme);
  applyTheme();
  followUnits();
  preferences.subscribe(applyTheme);
  systemIsDark.addEventListener('change', () => preferences.set({ ...preferences.value, theme: currentTheme() }));
}
