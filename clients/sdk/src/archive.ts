import { fromJson, type JsonValue } from "@bufbuild/protobuf";
import { type ArchiveLine, type ArchiveLine_Header, ArchiveLineSchema } from "./gen/inktable/v1/archive_pb.js";
import type { Withheld } from "./gen/inktable/v1/content_pb.js";
import type { GameCommit } from "./gen/inktable/v1/game_log_pb.js";
import type { InkBatch } from "./gen/inktable/v1/ink_pb.js";
import type { Player } from "./gen/inktable/v1/player_pb.js";

const LATEST_FORMAT = 2;
const MAX_BYTES = 256 * 1024 * 1024;

const PROBLEMS = {
  notArchive: "The file is not a game's archive.",
  bundle: "The file is a tournament's bundle, not one game's archive.",
  newer: "The archive has a format that this SDK does not know.",
  damaged: "The archive is damaged or cut short.",
  tooLarge: "The archive is over 256 MiB.",
};

export type ArchiveProblem = keyof typeof PROBLEMS;

export class ArchiveError extends Error {
  override readonly name = "ArchiveError";

  constructor(readonly problem: ArchiveProblem) {
    super(PROBLEMS[problem]);
  }
}

export interface Archive {
  gameId: string;
  players: Player[];
  /** By side, if a tournament's teams played it. */
  teamNames?: string[];
  commits: GameCommit[];
  ink: InkBatch[];
  /** What a moderator had taken down, and the archive therefore lacks. */
  withheld?: Withheld | undefined;
}

/** Parses an archive, which may be gzipped or in UTF-16. It checks neither the signature nor the rules. */
export async function readArchive(file: Blob): Promise<Archive> {
  const [first = "", ...rest] = (await textOf(file)).split(/[\r\n]+/).filter((line) => line.trim());
  const { gameId, withheld } = headerIn(first);
  const archive: Archive = { gameId, players: [], commits: [], ink: [], withheld };
  for (const [index, text] of rest.entries()) {
    const { kind } = parse(text);
    if (kind.case === "names") [archive.players, archive.teamNames] = [kind.value.players, kind.value.teamNames];
    else if (kind.case === "commit") archive.commits.push(kind.value);
    else if (kind.case === "ink") archive.ink.push(kind.value);
    else if (kind.case === "end" && index === rest.length - 1) {
      const { names, commits, inkBatches } = kind.value;
      const whole = names === archive.players.length && inkBatches === archive.ink.length;
      if (whole && commits === archive.commits.length && commits > 0) return archive;
    } else break;
  }
  throw new ArchiveError("damaged");
}

function headerIn(line: string): ArchiveLine_Header {
  if (/^\s*\{\s*"tournament"\s*:/.test(line)) throw new ArchiveError("bundle");
  const header = /^\s*\{\s*"header"\s*:/.test(line) ? parse(line).kind : undefined;
  if (header?.case !== "header" || !header.value.formatVersion) throw new ArchiveError("notArchive");
  if (header.value.formatVersion > LATEST_FORMAT) throw new ArchiveError("newer");
  return header.value;
}

function parse(line: string): ArchiveLine {
  try {
    return fromJson(ArchiveLineSchema, JSON.parse(line) as JsonValue, { ignoreUnknownFields: true });
  } catch {
    throw new ArchiveError("damaged");
  }
}

async function textOf(file: Blob): Promise<string> {
  const plain = (await magicNumberOf(file)) === 0x1f8b ? await gunzip(file) : file;
  if (plain.size > MAX_BYTES) throw new ArchiveError("tooLarge");
  const encoding = { 65534: "utf-16le", 65279: "utf-16be" }[await magicNumberOf(plain)];
  return new TextDecoder(encoding).decode(await plain.arrayBuffer());
}

/** A file's first two bytes, which identify gzip and UTF-16. */
async function magicNumberOf(file: Blob): Promise<number> {
  return file.size < 2 ? 0 : new DataView(await file.slice(0, 2).arrayBuffer()).getUint16(0);
}

/** Decompresses a file, and stops as soon as the output is over the size limit. */
async function gunzip(file: Blob): Promise<Blob> {
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0; size <= MAX_BYTES; ) {
    const { value } = await reader.read().catch(() => Promise.reject(new ArchiveError("damaged")));
    if (!value) return new Blob(parts);
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new ArchiveError("tooLarge");
}
