"""What the `OTEL_*` variables mean."""

import os
import subprocess
import sys

import pytest

from inktable.infra.runtime.errors import StartupError
from inktable.infra.tracing import environment, spans
from inktable.infra.tracing.exporting import exporting_traces

URL = "http://127.0.0.1:1"


@pytest.fixture
def given(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)

    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"OTEL_{name.upper()}", value)

    return set_variables


@pytest.mark.parametrize(
    ("variables", "exporters"),
    [
        ({}, set()),
        ({"service_name": "night", "exporter_otlp_endpoint": ""}, set()),
        ({"exporter_otlp_metrics_endpoint": URL}, set()),
        ({"exporter_otlp_endpoint": URL, "sdk_disabled": "1"}, {"otlp"}),
        ({"exporter_otlp_traces_endpoint": URL}, {"otlp"}),
        ({"traces_exporter": "OTLP, console"}, {"otlp", "console"}),
        ({"traces_exporter": "zipkin"}, set()),
        ({"exporter_otlp_endpoint": URL, "traces_exporter": "none"}, set()),
        ({"exporter_otlp_endpoint": URL, "traces_exporter": "otlp", "sdk_disabled": "True"}, set()),
    ],
)
def test_where_spans_go(given, variables, exporters):
    given(**variables)
    assert environment.exporters() == exporters


def test_a_variable_for_traces_overrides_the_general_one_and_time_is_in_milliseconds(given):
    assert (environment.is_over_grpc(), environment.timeout_s()) == (False, 10)
    given(exporter_otlp_protocol="grpc", exporter_otlp_timeout="2500")
    assert (environment.is_over_grpc(), environment.timeout_s()) == (True, 2.5)
    given(exporter_otlp_traces_protocol="http/protobuf", exporter_otlp_traces_timeout="500")
    assert (environment.is_over_grpc(), environment.timeout_s()) == (False, 0.5)


def test_a_given_name_is_kept_by_a_service_alone_and_is_a_prefix_among_others(given):
    def names():
        return environment.name_alone("rules"), environment.name_among_others("rules")

    assert names() == ("inktable-rules", "inktable-rules")
    given(resource_attributes="a=b, service.name=game%20night")
    assert names() == ("game night", "game night-rules")
    given(service_name="ink")
    assert names() == ("ink", "ink-rules")


async def test_a_value_that_the_sdk_refuses_stops_the_start_with_a_clear_error(given):
    given(traces_exporter="console", bsp_max_queue_size="-1")
    with pytest.raises(StartupError, match=r"OTEL_\* variable is not valid: max_queue_size"):
        await exporting_traces({"rules": "rules"}).__aenter__()
    assert not spans.is_on


NOTHING_IMPORTED = """
import asyncio, importlib, sys
from inktable.infra.tracing.exporting import exporting_traces
from inktable_launcher.serve import SERVICES

async def main():
    for name in SERVICES:
        importlib.import_module(f"inktable_{name}.service")
    async with exporting_traces({name: name for name in SERVICES}):
        assert "opentelemetry" not in sys.modules

asyncio.run(main())
"""


def test_without_the_variables_opentelemetry_is_not_imported(given):
    subprocess.run([sys.executable, "-c", NOTHING_IMPORTED], check=True)
