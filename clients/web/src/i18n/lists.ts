const MAX_NAMED = 4;
const MORE = {
  en: (n: number) => `${n} more`,
  "pt-BR": (n: number) => `mais ${n}`,
  it: (n: number) => `altri ${n}`,
  es: (n: number) => `${n} más`,
};

/** Joins names as the language does. A long list ends in how many more there are. */
export function listIn(language: keyof typeof MORE): (names: string[]) => string {
  const format = new Intl.ListFormat(language);
  return (names) =>
    format.format(
      names.length > MAX_NAMED + 1 ? [...names.slice(0, MAX_NAMED), MORE[language](names.length - MAX_NAMED)] : names,
    );
}
