/** Loaded into the command line. It collects garbage five times a second, and prints the most that was ever left. */
let most = 0;
setInterval(() => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  most = Math.max(most, heapUsed + external);
}, 200).unref();
process.on('exit', () => console.error(`live heap: ${most}`));
