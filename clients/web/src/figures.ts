import { language } from "./i18n";

/** Writes numbers with this many decimals, and a true minus sign. */
export function figures(decimals: number, signDisplay: "auto" | "exceptZero" = "auto") {
  const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay };
  const format = new Intl.NumberFormat(language, options);
  return (value: number) => format.format(value).replace("-", "−");
}
