"""OpenTelemetry traces. `docs/operate/tracing.md` describes them."""
