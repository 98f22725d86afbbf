"""A second gateway, with settings of its own, in front of a running `inktable serve`."""

from tests.support.process import Process


def another_gateway(server, folder, **settings):
    started = {line["service"]: line["grpc_port"] for line in server.log_lines() if line["event"] == "started"}
    upstreams = {
        f"{name}_address": f"127.0.0.1:{started[name]}" for name in ("lobby", "rules", "scoring", "tournament")
    }
    shared = {
        name: server.settings[name] for name in ("nats_url", "data_dir", "signing_key") if name in server.settings
    }
    return Process(folder, "service", "gateway", **upstreams | shared | settings)
