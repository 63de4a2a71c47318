/** One word for a POSIX shell, whatever it holds. */
export function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** A path in a command for the user to type. `cmd.exe` knows only double quotes, which no path on Windows can hold. */
export function quotePath(path: string, platform = process.platform): string {
  return platform === 'win32' ? `"${path}"` : quote(path);
}
