import { language } from "../i18n";

export const TIME_FORMATS = {
  dateTime: new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" }),
  exact: new Intl.DateTimeFormat(language, { dateStyle: "short", timeStyle: "medium" }),
  time: new Intl.DateTimeFormat(language, { timeStyle: "medium" }),
  full: new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "long" }),
};
const BYTE_UNITS = ["byte", "kilobyte", "megabyte", "gigabyte", "terabyte", "petabyte"];

export function count(value: number): string {
  return value.toLocaleString(language);
}

export function withUnit(value: number, unit: string, unitDisplay: "long" | "short" = "long"): string {
  return value.toLocaleString(language, { style: "unit", unit, unitDisplay, maximumFractionDigits: 1 });
}

export function bytes(value: bigint): string {
  const power = Math.min(Math.floor((String(value).length - 1) / 3), BYTE_UNITS.length - 1);
  return withUnit(Number(value) / 1000 ** power, BYTE_UNITS[power] as string, "short");
}
