/** Writes the current `traceparent`, and maybe `tracestate`, into an object, as OpenTelemetry's propagators do. */
export type InjectTrace = (carrier: Record<string, string>) => void;

export type TraceContext = { traceparent?: string; tracestate?: string };

/** Returns just the two keys that the server reads. A browser may not send it others from another origin. */
export function traceContext(inject: InjectTrace | undefined): TraceContext {
  const carrier: Record<string, string> = {};
  inject?.(carrier);
  const { traceparent, tracestate } = carrier;
  return { ...(traceparent ? { traceparent } : {}), ...(tracestate ? { tracestate } : {}) };
}
