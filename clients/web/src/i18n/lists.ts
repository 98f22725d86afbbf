const MOST_NAMED = 4;

/** Joins names as the language does. A long list ends in how many more there are. */
export function listIn(language: string): (names: string[]) => string {
  const format = new Intl.ListFormat(language);
  return (names) =>
    format.format(
      names.length > MOST_NAMED + 1 ? [...names.slice(0, MOST_NAMED), `+${names.length - MOST_NAMED}`] : names,
    );
}
