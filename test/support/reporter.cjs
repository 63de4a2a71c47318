const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** Mocha's usual output, and the totals in a file for the last line of `npm test`. */
module.exports = class extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => writeFileSync(process.env.TEST_TOTALS, JSON.stringify(runner.stats)));
  }
};
