import * as z from 'zod';
import { pathMatcher } from '../paths';

/** A command that tries the work against the user's own services, such as a database. */
export const proof = z.object({
  prove: z.string(),
  /** Runs before each try, and may wipe a database. */
  reset: z.string().nullable(),
  /** A file of the user's folder. Both commands get its variables. */
  envFile: z.string().nullable(),
  /** A glob for the names of the databases that may be reset. */
  database: z.string().nullable(),
  allowRemote: z.boolean(),
});
export type Proof = z.infer<typeof proof>;

export function commandsIn({ reset, prove }: Proof): string[] {
  return reset === null ? [prove] : [reset, prove];
}

interface Database {
  name: string;
  hosts: string[];
}

const databaseUrl =
  /^(?:jdbc:)?(?:postgres|mysql|mariadb|mongodb|sqlserver|mssql|cockroachdb)[\w+]*:\/\/(.*)$/i;
const localHost = /^(|localhost|127(\.\d+){3}|\[?::1\]?|(\/|%2f).*)$/i;

/** Why the `reset` command is unsafe with these variables. It could wipe any database that they name, so all are checked. */
export function whyNoReset(
  { reset, envFile, database, allowRemote }: Proof,
  variables: Readonly<Partial<Record<string, string>>>,
): string | undefined {
  if (reset === null) return undefined;
  const named = databasesIn(variables);
  if (named.length === 0)
    return `${envFile ?? 'The env file'} names no database, so there is no telling what it would wipe`;
  const stranger = named.find(({ name }) => database === null || !pathMatcher([database])(name));
  if (stranger) return `the database "${stranger.name}" does not match "${database ?? ''}"`;
  const remote = named.flatMap(({ hosts }) => hosts).find((host) => !localHost.test(host));
  return remote === undefined || allowRemote
    ? undefined
    : `the database is on ${remote}, and not on this machine. Write \`allow_remote_database: true\` if that is meant`;
}

function databasesIn(variables: Readonly<Partial<Record<string, string>>>): Database[] {
  const valuesOf = (name: RegExp) =>
    Object.entries(variables).flatMap(([key, value]) => (name.test(key) && value ? [value] : []));
  const hosts = valuesOf(/^(PGHOST(ADDR)?|(DB|DATABASE|POSTGRES|MYSQL)_HOST)$/);
  return [
    ...valuesOf(/^(PGDATABASE|(DB|DATABASE)_(NAME|DATABASE)|POSTGRES_DB|MYSQL_DATABASE)$/).map((name) => ({
      name,
      hosts,
    })),
    ...valuesOf(/./).flatMap((value) => fromAddress(value, hosts) ?? []),
  ];
}

function fromAddress(value: string, usualHosts: string[]): Database | undefined {
  const file = /^(?:sqlite\d?|file):(?:.*\/)?([^/?]+)/i.exec(value)?.[1];
  if (file !== undefined) return { name: file, hosts: [] };
  const rest = databaseUrl.exec(value)?.[1];
  if (rest === undefined) return undefined;
  const [, authority = '', name = '', query = ''] = /^(?:[^?]*@)?([^/?;]*)\/?([^?;]*)(.*)$/.exec(rest) ?? [];
  const parameter = (key: string) => new RegExp(`[?&;]${key}=([^&;]*)`, 'i').exec(query)?.[1];
  const hosts = [...authority.split(','), parameter('host(?:addr)?') ?? ''].map((host) =>
    host.replace(/:\d+$/, ''),
  );
  return {
    name: parameter('(?:dbname|database)') ?? name,
    hosts: [...hosts, ...(authority === '' ? usualHosts : [])],
  };
}
