"""The transports: Connect, native gRPC, the WebSocket and the web app's files."""
