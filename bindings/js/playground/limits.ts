// What the playground takes from a link, a file or the editor. The engine's own limits would freeze a tab.

/** Of a scene's text. The editor is sluggish beyond it. */
export const MAX_TEXT_BYTES = 1_000_000;
/** Of a saved scene: room for `MAX_BODIES` in a heap. */
export const MAX_SAVED_BYTES = 32_000_000;
/** Of a link. Browsers and chat programs cut longer ones. */
export const MAX_LINK_LENGTH = 64_000;
export const MAX_BODIES = 50_000;
/** Convex pieces of all shapes. */
export const MAX_PIECES = 200_000;
/** Pairs of pieces whose boxes overlap. Bodies that all lie in one place make millions. */
export const MAX_PAIRS = 500_000;
/** Milliseconds for a trial to load a scene and take its first steps. The largest bundled one needs a twentieth. */
export const TRIAL_TIME = 10_000;
