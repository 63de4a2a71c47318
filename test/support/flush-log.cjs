const fs = require('node:fs');

/** Loaded into the command line. It notes how long each file was when it was flushed, by its inode. */
const { fsyncSync } = fs;
fs.fsyncSync = (file) => {
  const { ino, size } = fs.fstatSync(file);
  fsyncSync(file);
  fs.appendFileSync(process.env.TEST_FLUSH_LOG, `${ino} ${size}\n`);
};
