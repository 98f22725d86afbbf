import { language } from "./i18n";

/** Makes a formatter that writes numbers with this many decimals and a true minus sign. */
export function numberFormat(decimals: number, signDisplay: "auto" | "exceptZero" = "auto") {
  const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay };
  const format = new Intl.NumberFormat(language, options);
  // A negative number that rounds to zero would keep its sign.
  return (value: number) => format.format(Math.abs(value) < 0.5 / 10 ** decimals ? 0 : value).replace("-", "−");
}

export function signed(points: number): string {
  return points > 0 ? `+${points}` : minus(points);
}

export function minus(points: number): string {
  return String(points).replace("-", "−");
}

/** A duration as m:ss, rounded up to the second. */
export function minutes(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
