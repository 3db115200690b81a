// The palette of the daemon's charts, by place. The style sheet has a shade of each for either theme.
const PALETTE_SIZE = 12;

/** The colour of text, for a mean or a second quantity. */
export const NEUTRAL = -1;

export const colourPlace = (drive: number) => (drive - 1) % PALETTE_SIZE;

const propertyOf = (place: number) => (place < 0 ? '--text' : `--drive-${place % PALETTE_SIZE}`);

export const paletteColour = (place: number) => `var(${propertyOf(place)})`;
export const driveColour = (drive: number) => paletteColour(colourPlace(drive));

/** A canvas cannot follow the style sheet's variables, so it needs their values. */
export const themeValue = (property: string) =>
  getComputedStyle(document.documentElement).getPropertyValue(property).trim();

export const canvasColour = (place: number) => themeValue(propertyOf(place));
