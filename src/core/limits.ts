/** How large an input may be. docs/limits.md states each figure for users, and says what happens past it. */

export const megabyte = 2 ** 20;

export const largestPlanKb = 500;
export const maxPlanLines = 20_000;
export const maxAspects = 100;
export const maxItems = 1000;
/** Combinations of shot, viewport and scheme. */
export const maxViews = 24;
/** All masked words become one regular expression. */
export const maxMaskCharacters = { word: 200, all: 5000 };
/** Of lists and quotes in Markdown, and of lists and maps in YAML. */
export const maxNesting = 32;
/** Names, values, punctuation and the spaces between them. */
export const maxYamlTokens = 50_000;

/** Of any one file that is copied, read or downloaded. */
export const largestFileMb = 50;

/** More of a live page is not recorded. The replay then differs from the page, and is not trusted. */
export const largestRecordingBytes = 60_000_000;
export const maxReferenceFiles = 5000;
export const largestReferenceMb = 1000;
/** Of the text in a reference's files, whether judges get it or not. */
export const largestReferenceTextMb = 100;
/** More of a reference than this does not fit in a judge's context beside the build. */
export const largestShownTextKb = 1500;
/** Of a build's text, or one document's. Judges can read on in it with their tools. */
export const largestTextMb = 10;

/** Of one part of an office document or one stream of a PDF, and of all of them together. */
export const largestUnpackedMb = { part: 100, whole: 500 };
export const converterMemoryMb = 1500;
export const converterSeconds = 120;

export const maxHtmlElements = 200_000;
export const maxHtmlNesting = 1000;

/** A picture takes four bytes of memory for each pixel, however small its file is. */
export const maxMegapixels = 200;
/** Of one page or tall image. With screens that overlap by a tenth, this reaches 16,000 px at 1440×900. */
export const maxScreens = 20;
/** Judges get a build and the reference in one request, and more pictures of each would not fit. */
export const maxPicturesPerSide = 120;

/** How much is kept of what a command prints. */
export const outputCharacters = { agent: 24_000, check: 1_000_000, probe: 12_000 };
export const largestBackgroundLogMb = 50;
