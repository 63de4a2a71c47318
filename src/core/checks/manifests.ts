const manifestName =
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|(uv|poetry|pdm)\.lock|Pipfile(\.lock)?|Cargo\.(toml|lock)|go\.(mod|sum|work)|Gemfile(\.lock)?|composer\.(json|lock)|pom\.xml|build\.gradle(\.kts)?)$/;

/** Whether a file says what a project depends on. */
export function isManifest(path: string): boolean {
  return (
    manifestName.test(path.slice(path.lastIndexOf('/') + 1)) || /(^|\/)requirements\/[^/]+\.txt$/.test(path)
  );
}
