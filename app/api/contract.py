"""Prints `openapi.yaml`."""

import yaml

from app.api.application import create_app
from app.config.settings import Settings


def contract_text() -> str:
    return yaml.safe_dump(create_app(Settings()).openapi(), sort_keys=False, allow_unicode=True, width=120)


if __name__ == "__main__":
    print(contract_text(), end="")
