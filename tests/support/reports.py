"""A reporter's and a moderator's side of a test."""

import secrets

from inktable.domain.engine.chance import Chance
from inktable.v1 import report_pb2 as api


def server_id():
    """A new id of the form that the server gives players and reports."""
    return Chance(secrets.token_bytes(32), "test").new_id()


async def report(client, cause=api.REPORT_CAUSE_OFFENSIVE, **content):
    request = api.CreateReportRequest(content=content, cause=cause)
    return (await client.call(request, api.CreateReportResponse)).report_id


async def read_report(key, report_id):
    return await key.call(api.GetReportRequest(report_id=report_id), api.GetReportResponse)


async def close_report(key, report_id, status=api.REPORT_STATUS_UPHELD, reason=""):
    request = api.CloseReportRequest(report_id=report_id, status=status, reason=reason)
    return (await key.call(request, api.CloseReportResponse)).report
