"""The certificate for the gateway's two ports."""

import ssl
from dataclasses import dataclass

import grpc

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import Settings


@dataclass(frozen=True)
class Tls:
    http: ssl.SSLContext
    grpc: grpc.ServerCredentials


def load_tls(settings: Settings) -> Tls | None:
    cert, key = settings.tls_cert_file, settings.tls_key_file
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise StartupError("TLS needs both INKTABLE_TLS_CERT_FILE and INKTABLE_TLS_KEY_FILE")
    try:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(cert, key, password="")
        return Tls(context, grpc.ssl_server_credentials([(key.read_bytes(), cert.read_bytes())]))
    except OSError as error:
        raise StartupError(f"cannot use {cert} and {key} as a certificate and its key, in PEM: {error}") from None
