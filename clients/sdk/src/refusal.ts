import { Code, ConnectError } from "@connectrpc/connect";
import type { Reason } from "./gen/inktable/v1/error_pb.js";

export type ReasonName = Exclude<keyof typeof Reason, "UNSPECIFIED">;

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

  /** Whether the outcome is unknown, so that the same request should be sent again. */
  get isRetryable(): boolean {
    return this.reason === "UNAVAILABLE" || this.reason === "INTERNAL";
  }

  /** Another name for `isRetryable`. */
  get isPassing(): boolean {
    return this.isRetryable;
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
