"""Delete this with `kubernetes` in pyproject.toml: lint-imports stops at a protected module that nothing imports."""

import kubernetes  # noqa: F401
