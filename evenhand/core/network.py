"""Certificates and proxies, the same for every request that Evenhand makes."""

import os
import ssl
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from evenhand.core.errors import EvenhandError


def tls() -> ssl.SSLContext:
    """Return a context that trusts the system's store, certifi and `SSL_CERT_FILE`."""
    return _context(os.environ.get("SSL_CERT_FILE", ""))


def proxy_for(url: str) -> str | None:
    """Return the proxy for a URL. A server on this machine is never reached through one."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or is_loopback(url) or proxy_bypass(parts.netloc):
        return None
    if proxy.lower().startswith("socks"):
        raise EvenhandError(
            f"The proxy for {parts.hostname} is a SOCKS proxy, which Evenhand cannot use. Set "
            f"{parts.scheme.upper()}_PROXY to an HTTP proxy, or list the host in NO_PROXY."
        )
    return proxy if "://" in proxy else f"http://{proxy}"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@lru_cache(maxsize=1)
def _context(own_file: str) -> ssl.SSLContext:
    import certifi
    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    if own_file:
        try:
            context.load_verify_locations(own_file)
        except OSError as error:
            raise EvenhandError(
                f"SSL_CERT_FILE names {own_file}, which holds no certificate that can be read."
            ) from error
    return context
