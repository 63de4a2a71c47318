/** Loaded into the command line. It prints the most memory that the process ever had, in kilobytes. */
process.on('exit', () => console.error(`resident: ${process.resourceUsage().maxRSS}`));
