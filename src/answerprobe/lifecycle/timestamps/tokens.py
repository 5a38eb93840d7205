"""Ask for, read and check a token. Its message is the text of a seal. This needs the extra."""

import hashlib
import warnings
from pathlib import Path

import certifi
from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from rfc3161_client import (
    PKIStatus,
    TimeStampRequest,
    TimestampRequestBuilder,
    VerificationError,
    VerifierBuilder,
    decode_timestamp_response,
)

from answerprobe.errors import InputError
from answerprobe.inputs.text import read_bytes

_HASHES = (hashes.SHA256(), hashes.SHA384(), hashes.SHA512())
_SET, _TAGGED = b"\x31", b"\xa0"
_ROOTS_MEGABYTES = 5
_MALFORMED = (ValueError, LookupError, UnsupportedAlgorithm, x509.InvalidVersion)


class BadTokenError(Exception):
    """The message goes on from "the token "."""


class Token:
    """An authority's reply that is about `seal`, and is signed by the certificate in it."""

    def __init__(self, reply: bytes, seal: str) -> None:
        self._message = seal.encode()
        try:
            self._read(reply)
        except _MALFORMED:
            raise BadTokenError("is no well-formed RFC 3161 reply") from None

    def leads_to(self, roots: list[x509.Certificate]) -> bool:
        """Whether one of `roots` had certified the signer for timestamping, at the token's time."""
        try:
            verifier = VerifierBuilder(roots=roots).build()
            return verifier.verify_message(self._response, self._message)
        except (VerificationError, x509.DuplicateExtension, *_MALFORMED):
            return False

    def _read(self, reply: bytes) -> None:
        status, *token = _parts(reply)
        if _parts(status)[0] != bytes([2, 1, PKIStatus.GRANTED]):
            raise BadTokenError("was not granted")
        _, _, content, certificates, *_, signers = _parts(_parts(_parts(token[0])[1])[0])
        # Many authorities list their certificates in an order that the strict parser refuses.
        # No signature covers that order.
        listed = _parts(certificates)
        reply = reply.replace(b"".join(listed), b"".join(sorted(listed)))
        self._response = decode_timestamp_response(reply)
        info = self._response.tst_info
        self.time, self.nonce = info.gen_time, info.nonce
        if info.message_imprint.message != hashlib.sha512(self._message).digest():
            raise BadTokenError("is for another seal")
        signer = self._signer()
        self.signer, self.issuer = signer.subject.rfc4514_string(), signer.issuer.rfc4514_string()
        (signature,) = _parts(signers)
        if not _is_signed(_body(_parts(_parts(content)[1])[0]), signature, signer):
            raise BadTokenError("has a signature that does not hold")

    def _signer(self) -> x509.Certificate:
        (named,) = self._response.signed_data.signer_infos
        listed = map(x509.load_der_x509_certificate, self._response.signed_data.certificates)
        alike = [each for each in listed if each.serial_number == named.serial_number]
        (signer,) = (each for each in alike if each.issuer == named.issuer)
        # With a twin, one certificate could show the purpose and the other the trusted chain.
        (signer,) = (each for each in alike if each.public_key() == signer.public_key())
        return signer


def request_for(seal: str) -> TimeStampRequest:
    return TimestampRequestBuilder().data(seal.encode()).build()


def read_roots(path: Path | None) -> list[x509.Certificate]:
    """Return the certificates of a PEM file, or else Mozilla's roots."""
    path = path or Path(certifi.where())
    try:
        with warnings.catch_warnings(action="ignore"):  # about the serial numbers of old roots
            return x509.load_pem_x509_certificates(read_bytes(path, _ROOTS_MEGABYTES))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except _MALFORMED:
        raise InputError(
            f"{path} is no file of PEM certificates. To convert a binary one: "
            "openssl x509 -inform DER -in FILE -out root.pem"
        ) from None


def _is_signed(content: bytes, signer_info: bytes, signer: x509.Certificate) -> bool:
    """rfc3161-client checks a signature only under a known root, which an author may not have."""
    _, _, _, attributes, _, signature, *_ = _parts(signer_info)
    signed, key = _SET + attributes.removeprefix(_TAGGED), signer.public_key()
    for hash in (each for each in _HASHES if hashlib.new(each.name, content).digest() in signed):
        try:
            if isinstance(key, rsa.RSAPublicKey):
                key.verify(_body(signature), signed, padding.PKCS1v15(), hash)
                return True
            if isinstance(key, ec.EllipticCurvePublicKey):
                key.verify(_body(signature), signed, ec.ECDSA(hash))
                return True
        except InvalidSignature:
            pass
    return False


def _span(data: bytes, at: int) -> tuple[int, int]:
    """Return where the body of the DER element at `at` starts and ends."""
    size, start = data[at + 1], at + 2
    if size > 127:
        start += size - 128
        size = int.from_bytes(data[at + 2 : start])
    return start, start + size


def _body(element: bytes) -> bytes:
    return element[slice(*_span(element, 0))]


def _parts(element: bytes) -> list[bytes]:
    body, parts, at = _body(element), [], 0
    while at < len(body):
        end = _span(body, at)[1]
        parts.append(body[at:end])
        at = end
    return parts
