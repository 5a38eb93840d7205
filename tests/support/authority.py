"""A timestamp authority on loopback: `openssl ts` behind an HTTP server."""

import subprocess
from datetime import UTC, datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from support.provider import Provider, Reply

_CONFIG = """\
[tsa]
default_tsa = own
[own]
serial = serial
signer_cert = signer.pem
signer_key = signer.key
certs = others.pem
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha512
ess_cert_id_alg = sha256
"""
_IS_CA = x509.BasicConstraints(ca=True, path_length=None)
TIMESTAMPING = x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.TIME_STAMPING])


def openssl(*typed, folder, input=None):
    return subprocess.run(
        ["openssl", *map(str, typed)], cwd=folder, input=input, capture_output=True
    )


def _certificate(name, key, issuer, issuer_key, extension):
    made = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string(f"CN={issuer}"),
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2020, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(2090, 1, 1, tzinfo=UTC),
    ).add_extension(extension, critical=True)
    return made.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


class Authority(Provider):
    """Its tokens bring an intermediate certificate, and with `sends_root` the root too."""

    def __init__(self, folder, *, sends_root=False, uses_rsa=False):
        super().__init__(self.grant)
        folder.mkdir(exist_ok=True)
        top, middle, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(3))
        key = rsa.generate_private_key(65537, 2048) if uses_rsa else key
        root = _certificate("Root", top, "Root", top, _IS_CA)
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        for name, content in {
            "root.pem": root,
            "others.pem": _certificate("Middle", middle, "Root", top, _IS_CA) + root * sends_root,
            "signer.pem": _certificate("Test authority", key, "Middle", middle, TIMESTAMPING),
            "signer.key": key.private_bytes(*form, serialization.NoEncryption()),
            "tsa.cnf": _CONFIG.encode(),
        }.items():
            (folder / name).write_bytes(content)
        self.folder, self.root = folder, folder / "root.pem"

    def grant(self, request):
        (self.folder / "query").write_bytes(request.body)
        made = openssl(
            "ts", "-reply", "-config", "tsa.cnf", "-queryfile", "query", folder=self.folder
        )
        assert made.returncode == 0, made.stderr
        return Reply(made.stdout, headers={"content-type": "application/timestamp-reply"})
