const MAX_NAMED = 4;

/** Joins names as the language does. A long list ends in how many more there are. */
export function listIn(language: string): (names: string[]) => string {
  const format = new Intl.ListFormat(language);
  return (names) =>
    format.format(
      names.length > MAX_NAMED + 1 ? [...names.slice(0, MAX_NAMED), `+${names.length - MAX_NAMED}`] : names,
    );
}
