"""Keep a model's links away from this machine and its network."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp import AddrInfoType

REFUSAL = "the address is not public"

_GLOBAL_UNICAST, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Some releases of Python call these global. The last is a cloud's address for its own host.
_SPECIAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "168.63.129.16/32"))
)


def is_public(text: str) -> bool:
    """Whether an IP address is one of the open internet."""
    try:
        address = ip_address(text)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address not in _GLOBAL_UNICAST:
            return False
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


def public_socket(target: AddrInfoType) -> socket.socket:
    """Make the socket for a connection. This sees the very address, whatever name led to it."""
    family, kind, protocol, _, address = target
    if not is_public(str(address[0])):
        raise PermissionError(REFUSAL)
    return socket.socket(family, kind, protocol)
