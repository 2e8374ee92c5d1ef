/** The SVG path of each of the board's characters. The server writes this module. */
export const glyphs: Record<string, string>;
