import re

from app.api.contract import contract_text
from tests.support.client import body
from tests.support.labs import ROOT


def test_the_published_contract_is_the_codes():
    is_current = (ROOT / "openapi.yaml").read_text() == contract_text()
    assert is_current, "openapi.yaml is stale: run `make contract`"


def test_every_operation_has_its_own_id_a_description_and_errors(local):
    operations = [
        operation for path in body(local.get("/openapi.json"))["paths"].values() for operation in path.values()
    ]
    assert len({operation["operationId"] for operation in operations}) == len(operations) > 50
    for operation in operations:
        assert re.fullmatch("[a-z][A-Za-z]+", operation["operationId"])
        assert operation["description"]
        assert not operation["security"] or "401" in operation["responses"]
