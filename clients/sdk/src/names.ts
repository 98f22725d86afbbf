/** Which names the server refuses as blank, and how names that look alike are told apart. */

// After the property come the symbols and letters that are drawn blank.
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\u2800\ufffc\u{13441}\u{13442}\u{1d159}]/gu;
const MOST_DIGITS = 6;

/** Whether the name has only spaces, controls, invisible characters, and marks with no letter to sit on. */
export function isBlankName(name: string): boolean {
  // An unassigned character may be an emoji that is newer than this browser, so it is left to the server.
  return /^[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{M}\p{Z}]*$/u.test(name.replace(INVISIBLE, ""));
}

/**
 * Gives each person's name by id, with a number added to those that look alike: "Robin #27" and "robin #83". The number
 * derives from the id, so it is the same on every screen, whoever comes or goes. An empty name stays empty.
 */
export function displayNames(people: Iterable<{ id: string; name: string }>): Map<string, string> {
  const byId = new Map([...people].map(({ id, name }) => [id, { id, name, shown: name, digits: 0 }]));
  const all = [...byId.values()];
  for (;;) {
    const byLook = new Map<string, typeof all>();
    for (const person of all) {
      const look = lookOf(person.shown);
      if (look) byLook.set(look, [...(byLook.get(look) ?? []), person]);
    }
    const lengthened = [...byLook.values()].flatMap((alike) => {
      // Someone who copies another's name and number gets a number too, and the other's stays.
      const fewest = Math.min(...alike.map(({ digits }) => digits));
      return alike.length > 1 && fewest < MOST_DIGITS ? alike.filter(({ digits }) => digits === fewest) : [];
    });
    if (lengthened.length === 0) return new Map(all.map(({ id, shown }) => [id, shown]));
    for (const person of lengthened) {
      person.digits += 2;
      person.shown = `${person.name} #${numberOf(person.id).slice(0, person.digits)}`;
    }
  }
}

function lookOf(name: string): string {
  const plain = name.replace(INVISIBLE, "").normalize("NFKC");
  return plain.replace(/\s/g, "").toLowerCase().toUpperCase().normalize("NFKC");
}

function numberOf(id: string): string {
  return String(100_000 + [...id].reduce((number, char) => (131 * number + (char.codePointAt(0) ?? 0)) % 900_000, 0));
}
