/** Words a tournament's refusals from their metadata. The server's own messages are in English, and are not shown. */

import type { Refusal } from "@inktable/sdk";
import { t } from "../i18n";
import { tt } from "./texts";

const NUMBER_FIELDS: Record<string, string> = { rounds: tt.rounds, cut: tt.cut, points: tt.pointsToAdd };
const TEXT_FIELDS: Record<string, string> = { title: tt.title, name: tt.name, reason: t.reason };

export function tournamentHeadline({ reason, metadata }: Refusal): string | undefined {
  const { why = "", field = "", name, min, max } = metadata;
  const template = (tt.whys as Record<string, string>)[why];
  if (template) {
    const sentence = template.replace(/\{(\w+)\}/g, (_, key) => metadata[key] ?? "");
    return metadata.check_in === "true" ? `${sentence} ${tt.onlyCheckedIn}` : sentence;
  }
  if (reason === "DUPLICATE_NAME" && name) return tt.duplicate(name);
  if (reason !== "INVALID_FIELD") return undefined;
  if (NUMBER_FIELDS[field] && min && max) return `${NUMBER_FIELDS[field]}: ${tt.fromTo(min, max)}`;
  if (TEXT_FIELDS[field]) return `${TEXT_FIELDS[field]}: ${max ? tt.oneLine(max) : tt.noControls}`;
  return undefined;
}
