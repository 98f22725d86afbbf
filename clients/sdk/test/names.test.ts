import { expect, test } from "vitest";
import { displayNames, isBlankName } from "../src/index.js";

interface Cases {
  blank: string[];
  visible: string[];
  alike: { about: string; people: { id: string; name: string; shown: string }[] }[];
}

const FILES = import.meta.glob<Cases>("../../../vectors/names.json", { eager: true, import: "default" });
const CASES = Object.values(FILES)[0] as Cases;

test("only a name that shows nothing is blank", () => {
  expect([...CASES.blank, ...CASES.visible].filter(isBlankName)).toEqual(CASES.blank);
});

test.each(CASES.alike)("$about", ({ people }) => {
  expect(displayNames(people)).toEqual(new Map(people.map(({ id, shown }) => [id, shown])));
});
