/** The SDK's public names. This is also where each game is registered. */

import { noLimiteMoves } from "./games/no-limite.js";
import { pictomaniaMoves } from "./games/pictomania.js";
import { type Move as AnyMove, tableMoves } from "./games/table.js";

export { clone, create } from "@bufbuild/protobuf";
export { type Archive, ArchiveError, type ArchiveProblem, readArchive } from "./archive.js";
export { mayWatch } from "./canvases.js";
export { Client, type ClientOptions, type PracticeOptions } from "./client.js";
export { clockAfter } from "./clock.js";
export { Drawing, type Stroke, type StrokeStyle } from "./drawing.js";
export type { VersionRange } from "./events.js";
export { Feed, type FeedOptions } from "./feed.js";
export * from "./gen/inktable/v1/audit_pb.js";
export * from "./gen/inktable/v1/broadcast_pb.js";
export * from "./gen/inktable/v1/chat_pb.js";
export * from "./gen/inktable/v1/content_pb.js";
export * from "./gen/inktable/v1/deck_pb.js";
export { Reason } from "./gen/inktable/v1/error_pb.js";
export * from "./gen/inktable/v1/feed_pb.js";
export * from "./gen/inktable/v1/game_pb.js";
export * from "./gen/inktable/v1/ink_pb.js";
export * from "./gen/inktable/v1/live_pb.js";
export * from "./gen/inktable/v1/match_pb.js";
export * from "./gen/inktable/v1/moderation_pb.js";
export * from "./gen/inktable/v1/no_limite_pb.js";
export * from "./gen/inktable/v1/pictomania_pb.js";
export * from "./gen/inktable/v1/platform_pb.js";
export * from "./gen/inktable/v1/player_pb.js";
export * from "./gen/inktable/v1/preview_pb.js";
export * from "./gen/inktable/v1/replay_pb.js";
export * from "./gen/inktable/v1/report_pb.js";
export * from "./gen/inktable/v1/room_pb.js";
export * from "./gen/inktable/v1/score_pb.js";
export * from "./gen/inktable/v1/season_pb.js";
export * from "./gen/inktable/v1/server_pb.js";
export * from "./gen/inktable/v1/table_pb.js";
export * from "./gen/inktable/v1/tournament_pb.js";
export * from "./gen/inktable/v1/tournament_state_pb.js";
export * from "./gen/inktable/v1/webhook_pb.js";
export type { InkStore } from "./ink-store.js";
export { Live, type LiveStatus } from "./live.js";
export { LiveTournament } from "./live-tournament.js";
export { displayNames, isBlankName } from "./names.js";
export { CANVAS_HEIGHT, CANVAS_WIDTH, type OpenStroke } from "./pen.js";
export { type ReasonName, Refusal } from "./refusal.js";
export { Replay, tableOf } from "./replay.js";
export type { TimedMark } from "./timeline.js";
export type { InjectTrace } from "./tracing.js";
export { hideWithheld } from "./withheld.js";

/** Builds moves for `Live.play`. */
export namespace moves {
  export type Move = AnyMove;
  export const table = tableMoves;
  export const pictomania = pictomaniaMoves;
  export const noLimite = noLimiteMoves;
}
