import { Code, ConnectError } from "@connectrpc/connect";
import type { Reason } from "./gen/inktable/v1/error_pb.js";

export type ReasonName = Exclude<keyof typeof Reason, "UNSPECIFIED">;

/** The reasons that come with a `retry_after_ms`. */
export const ACCEPTED_LATER = ["RATE_LIMITED", "OVERLOADED", "STORAGE_FULL"];

interface Fields {
  reason: string;
  message: string;
  metadata?: Record<string, string>;
}

/** A request was not carried out. Switch on `reason`, and expect reasons that are newer than this SDK. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly reason: ReasonName;
  readonly metadata: Record<string, string>;

  constructor(fields: Fields) {
    super(fields.message);
    this.reason = fields.reason as ReasonName;
    this.metadata = fields.metadata ?? {};
  }

  /** Whether to send the same request again: its outcome is unknown, or it may be accepted later. */
  get isRetryable(): boolean {
    return this.isPassing || ACCEPTED_LATER.includes(this.reason);
  }

  /** Whether the server or the network failed, so that the outcome is unknown. */
  get isPassing(): boolean {
    return this.reason === "UNAVAILABLE" || this.reason === "INTERNAL";
  }
}

export function unavailable(): Refusal {
  return new Refusal({ reason: "UNAVAILABLE", message: "The server is not answering." });
}

export function refusalOf(failure: unknown): Refusal {
  if (failure instanceof Refusal) return failure;
  const error = ConnectError.from(failure);
  for (const detail of error.details) {
    if ("type" in detail && detail.type === "google.rpc.ErrorInfo") {
      return new Refusal({ ...(detail.debug as unknown as Fields), message: error.rawMessage });
    }
  }
  if (error.code === Code.Unimplemented) {
    return new Refusal({ reason: "UNKNOWN_METHOD", message: "That is not an Inktable server." });
  }
  return unavailable();
}
