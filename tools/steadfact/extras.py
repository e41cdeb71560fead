"""Says which extra to install, before an import can fail on a package that the user has never heard of."""

from importlib.util import find_spec

_PACKAGES = {
    "local": ("aws_lambda_powertools", "msgspec", "numpy", "onnxruntime", "tokenizers", "waitress", "yaml"),
    "postgres": ("psycopg", "psycopg_pool"),
    "mcp": ("mcp",),
    "strands": ("strands",),
    "langgraph": ("langchain", "langgraph"),
}


class MissingExtra(ImportError):
    pass


def require(*extras: str) -> None:
    if missing := ",".join(extra for extra in extras if not all(map(find_spec, _PACKAGES[extra]))):
        raise MissingExtra(
            f"this needs steadfact[{missing}]: run pip install '.[{missing}]' in a checkout, "
            f"or pip install 'steadfact[{missing}] @ git+REPOSITORY_URL'"
        )
