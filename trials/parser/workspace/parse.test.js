import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from './parse.js';

const json = (text) => JSON.stringify(parse(text));

test('splits rows and fields', () => assert.equal(json('a,b\r\nc,\n,d'), '[["a","b"],["c",""],["","d"]]'));
test('reads quoted fields', () => assert.equal(json('"a,\n""b""",c\n'), '[["a,\\n\\"b\\"","c"]]'));
test('gives no rows for no text', () => assert.equal(json(''), '[]'));
test('names the line of a mistake', () => {
  assert.throws(() => parse('a\n"b'), /Unclosed quote on line 2/);
  assert.throws(() => parse('a\n\n"b"c'), /Text after a closing quote on line 3/);
});
