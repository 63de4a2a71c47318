/**
 * Weekly windows of time in UTC, such as "Mon-Fri 09:00-17:00; Sat 22:00-02:00".
 *
 * One rule holds throughout: a window includes its start and excludes its end.
 * A schedule is kept as sorted spans of one week that neither overlap nor touch,
 * so equal schedules have equal spans however they were written.
 *
 * @typedef {Date | number} Time A Date, or whole milliseconds since 1970.
 */

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const WEEK = 7 * DAY;
const A_MONDAY = Date.UTC(1970, 0, 5);
const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

/** A mistake in a schedule. `text.slice(start, end)` is the part to underline. */
export class ScheduleError extends SyntaxError {
  name = 'ScheduleError';

  constructor({ text, at }, advice) {
    super(`${text ? `Cannot read "${text}"` : 'Something is missing'} at column ${at + 1}: ${advice}`);
    this.start = at;
    this.end = at + text.length;
  }
}

/**
 * Reads rules of the form "DAYS HOURS", separated by semicolons. Both parts are lists of ranges.
 * Ranges wrap: "Fri-Mon" is four days, and "22:00-02:00" ends on the following day.
 *
 * @example
 * const support = parse('Mon-Fri 09:00-12:00,13:00-17:00');
 * support.add(new Date('2024-01-05T16:00Z'), 2 * 3_600_000); // Monday 8 January, 10:00
 *
 * @param {string} text
 * @throws {ScheduleError} for the first mistake in the text.
 */
export function parse(text) {
  if (typeof text !== 'string') throw new TypeError('The schedule must be a string');
  const spans = merge(split({ text, at: 0 }, ';').flatMap(readRule));
  const openPerWeek = spans.reduce((sum, [start, end]) => sum + end - start, 0);

  // The open time that has passed since A_MONDAY: a clock that stops while the schedule is closed.
  // Measuring is a subtraction on this clock and adding is its inverse, so neither walks the calendar.
  function clockAt(ms) {
    const [weeks, offset] = divide(ms - A_MONDAY, WEEK);
    const passed = ([start, end]) => Math.max(0, Math.min(offset, end) - start);
    return spans.reduce((sum, span) => sum + passed(span), weeks * openPerWeek);
  }

  // The one open millisecond at which the clock shows `reading`.
  function timeAt(reading) {
    let [weeks, left] = divide(reading, openPerWeek);
    for (const [start, end] of spans) {
      if (left < end - start) return A_MONDAY + weeks * WEEK + start + left;
      left -= end - start;
    }
  }

  const canonical = spans.flatMap(writeSpan).join('; ');

  return Object.freeze({
    /** @type {(time: Time) => boolean} Whether `time` is inside a window. */
    isOpen(time) {
      const ms = toMs(time, 'time');
      return clockAt(ms + 1) > clockAt(ms);
    },

    /** @type {(from: Time, to: Time) => number} Open milliseconds; negative if `to` is earlier. */
    between: (from, to) => clockAt(toMs(to, 'to')) - clockAt(toMs(from, 'from')),

    /**
     * Moves by `ms` of open time, backwards if negative. The result is always open, so
     * `add(time, 0)` is the first open moment from `time` on.
     * @type {(time: Time, ms: number) => Date}
     * @throws {RangeError} if no Date can hold the result.
     */
    add(time, ms) {
      if (!Number.isSafeInteger(ms)) throw new TypeError('ms must be a whole number of milliseconds');
      const result = new Date(timeAt(clockAt(toMs(time, 'time')) + ms));
      if (Number.isNaN(result.getTime())) throw new RangeError('The result is beyond the range of Date');
      return result;
    },

    /** Text that `parse` reads back, and that is the same for equal schedules. */
    toString: () => canonical,
    toJSON: () => canonical,
  });
}

function readRule(rule) {
  const gap = rule.text.search(/\s\d/);
  if (gap < 0) throw new ScheduleError(rule, 'write days and then hours, as in "Mon-Fri 09:00-17:00"');
  const days = split(slice(rule, 0, gap), ',').flatMap(readDays);
  const hours = split(slice(rule, gap), ',').map(readHours);
  return days.flatMap((day) => hours.flatMap(([start, length]) => wrap(day * DAY + start, length)));
}

function readDays(range) {
  const ends = split(range, '-');
  if (ends.length > 2) throw new ScheduleError(range, 'a range has two ends, as in "Mon-Fri"');
  const [first, last = first] = ends.map(readDay);
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, i) => (first + i) % 7);
}

function readDay(token) {
  const day = DAYS.findIndex((name) => name.toLowerCase() === token.text.toLowerCase());
  if (day < 0) throw new ScheduleError(token, `write one of ${DAYS.join(', ')}`);
  return day;
}

function readHours(range) {
  const ends = split(range, '-');
  if (ends.length !== 2) throw new ScheduleError(range, 'write a start and an end, as in "09:00-17:00"');
  const [start, end] = ends.map(readTime);
  if (start === DAY) throw new ScheduleError(ends[0], 'start at 00:00 on the next day');
  // This could mean no time or a whole day, and a wrong guess would go unnoticed.
  if (start === end) throw new ScheduleError(range, 'for a whole day, write "00:00-24:00"');
  return [start, end > start ? end - start : end + DAY - start];
}

function readTime(token) {
  const match = /^(\d\d?):([0-5]\d)$/.exec(token.text);
  const ms = match && (Number(match[1]) * 60 + Number(match[2])) * MINUTE;
  if (!match || ms > DAY) throw new ScheduleError(token, 'write a time from 00:00 to 24:00');
  return ms;
}

/** What runs past Sunday midnight belongs to the start of the week. */
function wrap(start, length) {
  const end = start + length;
  return end <= WEEK ? [[start, end]] : [[start, WEEK], [0, end - WEEK]];
}

function merge(spans) {
  const merged = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** One rule for each day that the span touches. */
function writeSpan([start, end]) {
  const writeTime = (ms) => (ms === DAY ? '24:00' : new Date(ms).toISOString().slice(11, 16));
  return DAYS.flatMap((name, day) => {
    const from = Math.max(start - day * DAY, 0);
    const to = Math.min(end - day * DAY, DAY);
    return from < to ? [`${name} ${writeTime(from)}-${writeTime(to)}`] : [];
  });
}

// A token is trimmed text that remembers where it stood, so that errors can point at it.
function slice({ text, at }, start, end) {
  const part = text.slice(start, end);
  return { text: part.trim(), at: at + start + part.length - part.trimStart().length };
}

function split(token, separator) {
  let end = -1;
  return token.text.split(separator).map((part) => {
    const start = end + 1;
    end = start + part.length;
    return slice(token, start, end);
  });
}

/** Unlike `%`, this leaves no negative remainder for times before 1970. */
function divide(value, by) {
  const remainder = ((value % by) + by) % by;
  return [(value - remainder) / by, remainder];
}

// Strings are refused because Date reads some of them in the machine's time zone.
function toMs(time, name) {
  const ms = time instanceof Date ? time.getTime() : time;
  if (Number.isInteger(ms) && !Number.isNaN(new Date(ms).getTime())) return ms;
  throw new TypeError(`${name} must be a valid Date, or whole milliseconds since 1970`);
}
