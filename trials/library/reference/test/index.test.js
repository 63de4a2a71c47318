import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { parse, ScheduleError } from '../src/index.js';

const HOUR = 3_600_000;
const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const office = parse('Mon-Fri 09:00-17:00');

// 1 January 2024 was a Monday, so day 1 is Monday and day 7 is Sunday.
const jan = (day, time) => new Date(`2024-01-${String(day).padStart(2, '0')}T${time}Z`);

describe('parse', () => {
  for (const [behaviour, text, canonical] of [
    ['ignores case and spacing', ' mon , WED  9:00 - 10:00 ', 'Mon 09:00-10:00; Wed 09:00-10:00'],
    ['wraps days round the week', 'Sun-Mon 09:00-10:00', 'Mon 09:00-10:00; Sun 09:00-10:00'],
    ['carries a night into the next day', 'Fri 22:00-02:00', 'Fri 22:00-24:00; Sat 00:00-02:00'],
    ['carries Sunday night into Monday', 'Sun 22:00-02:00', 'Mon 00:00-02:00; Sun 22:00-24:00'],
    ['reads an end of 00:00 as midnight', 'Sun 22:00-00:00', 'Sun 22:00-24:00'],
    ['joins windows that touch', 'Mon 12:00-17:00,09:00-12:00', 'Mon 09:00-17:00'],
    ['absorbs a window inside another', 'Mon 09:00-17:00; Mon 10:00-11:00', 'Mon 09:00-17:00'],
  ]) {
    it(behaviour, () => assert.equal(String(parse(text)), canonical));
  }

  for (const [text, culprit, column, advice] of [
    ['Mon-Fri', 'Mon-Fri', 1, 'write days and then hours, as in "Mon-Fri 09:00-17:00"'],
    ['Mon 9:00-10:00; Tus 9:00-10:00', 'Tus', 17, 'write one of Mon, Tue, Wed, Thu, Fri, Sat, Sun'],
    ['Mon-Wed-Fri 09:00-17:00', 'Mon-Wed-Fri', 1, 'a range has two ends, as in "Mon-Fri"'],
    ['Mon 09:00', '09:00', 5, 'write a start and an end, as in "09:00-17:00"'],
    ['Mon 09:60-17:00', '09:60', 5, 'write a time from 00:00 to 24:00'],
    ['Mon 09:00-24:01', '24:01', 11, 'write a time from 00:00 to 24:00'],
    ['Mon 24:00-02:00', '24:00', 5, 'start at 00:00 on the next day'],
    ['Mon 09:00-09:00', '09:00-09:00', 5, 'for a whole day, write "00:00-24:00"'],
  ]) {
    it(`points at "${culprit}" in "${text}"`, () => {
      assert.throws(() => parse(text), {
        message: `Cannot read "${culprit}" at column ${column}: ${advice}`,
        start: column - 1,
        end: column - 1 + culprit.length,
      });
    });
  }

  it('refuses an empty schedule', () => assert.throws(() => parse(''), ScheduleError));

  it('points at the gap where an item is missing', () => {
    assert.throws(() => parse('Mon,,Wed 09:00-17:00'), /Something is missing at column 5/);
  });
});

describe('isOpen', () => {
  it('includes the start of a window and excludes its end', () => {
    const times = ['08:59:59.999', '09:00', '16:59:59.999', '17:00'];
    assert.deepEqual(times.map((time) => office.isOpen(jan(1, time))), [false, true, true, false]);
  });

  it('has no gap where one week meets the next', () => {
    assert.equal(parse('Sun 22:00-02:00').isOpen(jan(8, '00:00')), true);
  });
});

describe('between', () => {
  it('counts only open time', () => assert.equal(office.between(jan(5, '16:00'), jan(8, '10:00')), 2 * HOUR));
  it('is negative backwards', () => assert.equal(office.between(jan(2, '09:00'), jan(1, '09:00')), -8 * HOUR));

  it('counts the 20,871 weeks of four centuries exactly', () => {
    assert.equal(office.between(Date.UTC(1800, 0), Date.UTC(2200, 0)), 20_871 * 40 * HOUR);
  });
});

describe('add', () => {
  for (const [behaviour, from, hours, expected] of [
    ['skips the weekend', jan(5, '16:00'), 2, jan(8, '10:00')],
    ['goes backwards', jan(8, '10:00'), -2, jan(5, '16:00')],
    ['lands on the next opening, never on a closing', jan(1, '09:00'), 8, jan(2, '09:00')],
    ['leaves an open time alone when adding nothing', jan(1, '12:00'), 0, jan(1, '12:00')],
    ['finds the next opening when adding nothing', jan(6, '12:00'), 0, jan(8, '09:00')],
  ]) {
    it(behaviour, () => assert.deepEqual(office.add(from, hours * HOUR), expected));
  }

  it('throws rather than return an invalid Date', () => {
    assert.throws(() => office.add(8.64e15, HOUR), /RangeError: The result is beyond the range of Date/);
  });
});

describe('a schedule', () => {
  it('is frozen, and leaves its arguments alone', () => {
    const time = jan(1, '12:00');
    office.add(time, HOUR);
    assert.deepEqual(time, jan(1, '12:00'));
    assert.ok(Object.isFrozen(office));
  });

  it('names the argument that is wrong', () => {
    for (const bad of ['2024-01-01', new Date(NaN), null, 0.5, 9e15]) {
      assert.throws(() => office.between(0, bad), /TypeError: to must be a valid Date/);
    }
    assert.throws(() => office.add(0, Infinity), /TypeError: ms must be a whole number/);
    assert.throws(() => parse(), /TypeError: The schedule must be a string/);
  });

  it('agrees with counting hour by hour, on 300 seeded schedules either side of 1970', () => {
    let seed = 1;
    const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;

    for (let round = 0; round < 300; round++) {
      const rules = Array.from({ length: 1 + below(5) }, () => [below(7), below(24), 1 + below(23)]);
      const text = rules.map(([day, hour, n]) => `${DAYS[day]} ${hour}:00-${(hour + n) % 24}:00`).join(';');
      // A time is open if some rule began in the last few hours. Only Date knows the calendar here.
      const open = (ms) =>
        rules.some(([day, hour, n]) =>
          Array.from({ length: n }, (_, ago) => new Date(ms - ago * HOUR)).some(
            (began) => began.getUTCDay() === day && began.getUTCHours() === hour,
          ),
        );

      const schedule = parse(text);
      const from = (below(1_000_000) - 500_000) * HOUR;
      let counted = 0;
      for (let ms = from; ms < from + 200 * HOUR; ms += HOUR) {
        const input = `"${text}" from ${from} to ${ms}`;
        assert.equal(schedule.isOpen(ms), open(ms), input);
        assert.equal(schedule.between(from, ms), counted, input);
        if (!open(ms)) continue;
        assert.equal(schedule.add(from, counted).getTime(), ms, input);
        counted += HOUR;
      }
      const restored = parse(JSON.parse(JSON.stringify(schedule)));
      assert.equal(String(restored), String(schedule), text);
    }
  });
});
