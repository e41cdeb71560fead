"""Who holds a token: a project's backend, or one end user."""

from functools import cache
from json import JSONDecodeError, dumps
from typing import TYPE_CHECKING

from steadfact_core.domain.errors import Unauthenticated, Unavailable
from steadfact_core.schemas.events import Identity
from steadfact_core.service import Service
from steadfact_core.settings import Settings
from steadfact_core.usecases.access.keys import digest

if TYPE_CHECKING:
    from jwt import PyJWKClient

# MemOS clients say "Token".
_SCHEMES = ("bearer", "token")
# With a shared-secret algorithm, the issuer's public key would serve as the secret.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_CLOCK_SKEW_SECONDS = 30


def identify(service: Service, authorization: str) -> Identity:
    scheme, _, token = authorization.strip().partition(" ")
    if scheme.lower() not in _SCHEMES or not (token := token.strip()):
        raise Unauthenticated("the Authorization header must be `Bearer <token>`")
    if key := service.backend.keys.get(digest(token)):
        return Identity(project=key.project)
    if service.settings.jwt_issuer and token.count(".") == 2:
        return _end_user(service.settings, token)
    raise Unauthenticated("the token is not known")


def _end_user(settings: Settings, token: str) -> Identity:
    import jwt  # slow to import, and most deployments use keys alone

    keys_url = settings.jwt_keys_url or f"{settings.jwt_issuer.rstrip('/')}/.well-known/jwks.json"
    try:
        claims = jwt.decode(
            token,
            _issuer_keys(keys_url).get_signing_key_from_jwt(token),
            algorithms=_ALGORITHMS,
            issuer=settings.jwt_issuer,
            audience=settings.jwt_audience,
            # For an issuer whose clock runs ahead. Expiry gets none: each handler checks that again.
            leeway=_CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "iss", "aud", "sub"]},
        )
    except (jwt.PyJWKClientConnectionError, JSONDecodeError, OSError):
        raise Unavailable("the issuer's keys could not be fetched") from None
    except jwt.PyJWTError as error:
        raise Unauthenticated(f"the token is not valid: {type(error).__name__}") from None
    if not claims["sub"]:  # an empty subject would read as a project key
        raise Unauthenticated("the token names no user")
    spaces = claims.get("steadfact_spaces") or []
    if not isinstance(spaces, list) or not all(isinstance(each, str) for each in spaces):
        raise Unauthenticated("the token's steadfact_spaces claim must be a list of user ids")
    return Identity(
        project=settings.jwt_project, subject=claims["sub"], expires=int(claims["exp"]), spaces=dumps(spaces)
    )


@cache
def _issuer_keys(url: str) -> "PyJWKClient":
    from jwt import PyJWKClient

    # Cloudflare, in front of many issuers, refuses urllib's own name.
    return PyJWKClient(url, timeout=5, headers={"User-Agent": "steadfact"})
