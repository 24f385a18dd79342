"""The hub's certificate, which nodes trust, and each node's key, which the hub registers."""

import ipaddress
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from icufed.errors import InputError
from icufed.site import NAME_PATTERN

HUB_CERTIFICATE, HUB_KEY = "hub.crt", "hub.pem"
_VALID_DAYS = 825


def make_hub_keys(folder: Path, hosts: Sequence[str]) -> Path:
    """Returns the certificate. It is signed by its own key, so that it vouches for nothing else."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "icufed hub")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=_VALID_DAYS))
        .add_extension(x509.SubjectAlternativeName(map(_host_name, hosts)), critical=False)
        .sign(key, hashes.SHA256())
    )
    public = certificate.public_bytes(Encoding.PEM)
    _write_new(folder, {HUB_KEY: _private(key, PrivateFormat.PKCS8), HUB_CERTIFICATE: public})
    return folder / HUB_CERTIFICATE


def make_node_keys(folder: Path, site: str) -> tuple[Path, Path]:
    """Returns the private key and the public one, in the formats that Flower's own tools read."""
    if not re.fullmatch(NAME_PATTERN, site):
        raise InputError(f"'{site}' cannot name a site. Use its name in the study file.")
    key = ec.generate_private_key(ec.SECP384R1())
    public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH) + b"\n"
    _write_new(folder, {f"{site}.key": _private(key, PrivateFormat.OpenSSH), f"{site}.pub": public})
    return folder / f"{site}.key", folder / f"{site}.pub"


def read_certificate(file: Path) -> bytes:
    try:
        expires = x509.load_pem_x509_certificate(pem := file.read_bytes()).not_valid_after_utc
    except (OSError, ValueError) as error:
        raise _unreadable(file, "the hub's certificate", "hub") from error
    if expires < datetime.now(UTC):
        raise InputError(f"{file} expired on {expires:%Y-%m-%d}. Run `icufed keys hub` again.")
    return pem


def read_hub_key(folder: Path) -> bytes:
    try:
        key = serialization.load_pem_private_key(pem := (folder / HUB_KEY).read_bytes(), None)
    except (OSError, ValueError, TypeError) as error:
        raise _unreadable(folder / HUB_KEY, "the hub's key", "hub") from error
    certificate = x509.load_pem_x509_certificate(read_certificate(folder / HUB_CERTIFICATE))
    if certificate.public_key() != key.public_key():
        raise InputError(f"{HUB_KEY} and {HUB_CERTIFICATE} in {folder} are not a pair.")
    return pem


def read_node_key(file: Path) -> ec.EllipticCurvePrivateKey:
    try:
        key = serialization.load_ssh_private_key(file.read_bytes(), None)
    except (OSError, ValueError, TypeError, UnsupportedAlgorithm) as error:
        raise _unreadable(file, "a node's private key", "node") from error
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        raise _unreadable(file, "an elliptic-curve key", "node")
    return key


def read_registered(folder: Path, sites: Iterable[str]) -> dict[str, ec.EllipticCurvePublicKey]:
    """Each site's public key, from `<site>.pub`. No other key is let in."""
    keys: dict[str, ec.EllipticCurvePublicKey] = {}
    for site in sites:
        file = folder / f"{site}.pub"
        try:
            key = serialization.load_ssh_public_key(file.read_bytes())
        except (OSError, ValueError, UnsupportedAlgorithm) as error:
            raise _unreadable(file, f"the public key of site '{site}'", "node") from error
        if not isinstance(key, ec.EllipticCurvePublicKey):
            raise _unreadable(file, "an elliptic-curve key", "node")
        for twin in (other for other in keys if keys[other] == key):
            raise InputError(f"Sites '{twin}' and '{site}' have the same key. Each needs its own.")
        keys[site] = key
    return keys


def _host_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        if re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?", host):
            return x509.DNSName(host)
    raise InputError(f"'{host}' is not a host name or an IP address. Give it without a port.")


def _private(key: ec.EllipticCurvePrivateKey, form: PrivateFormat) -> bytes:
    return key.private_bytes(Encoding.PEM, form, serialization.NoEncryption())


def _write_new(folder: Path, files: Mapping[str, bytes]) -> None:
    for name in files:
        if (folder / name).exists():
            raise InputError(f"{folder / name} exists, and no key is overwritten. Move it first.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, content in files.items():
        handle = os.open(folder / name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with os.fdopen(handle, "wb") as file:
            file.write(content)


def _unreadable(file: Path, what: str, kind: str) -> InputError:
    return InputError(f"Cannot read {file} as {what}. `icufed keys {kind}` makes one.")
