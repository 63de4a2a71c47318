/** A file's text on both sides of a change. Null where it does not exist. */
export interface Change {
  path: string;
  before: string | null;
  after: string | null;
}

export interface Objection {
  path: string;
  line: number | null;
  problem: string;
}
