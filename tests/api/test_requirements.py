import pytest
import uvloop

from app.translate.inventory import MAX_EXPRESSION, Inventory
from schemas.errors import InvalidArgument
from schemas.machines import MachineInfo, Version
from tests.support.client import body, problem

MACHINES = [
    MachineInfo(name="a", available=True, load=1.0, machine_os_version=Version.parse("6.1"), attributes={"gpus": 2}),
    MachineInfo(name="b", available=True, phys_memory=8, machine_os_version=Version.parse("6.10.3")),
    MachineInfo(name="c", available=False, machine_arch="ARM64", attributes={"features": ["gpu"], "gpus": "?"}),
]
TEN = "[0,1,2,3,4,5,6,7,8,9]"


def test_expressions_choose_machines():
    cases = {
        "attributes.gpus > 0": "a",
        "physMemory >= 4 || load == 1": "ab",
        "physMemory > 7.5": "b",
        '"gpu" in attributes.features && machineArch == "ARM64"': "c",
        'has(attributes.features) && attributes.features.exists(f, f.matches("^g"))': "c",
        'machineOSVersion.major == "6" && (machineOSVersion.minor + ".").startsWith("1.")': "a",
        "!has(attributes.gpus) // none\r\n": "b",
        "available": "ab",
        " || ".join(f'name == "{name}"' for name in [*range(200), "c"]): "c",
        "attributes.absent": "",
    }

    async def chosen():
        inventory = Inventory()
        found = {text: "".join(sorted(await inventory.meeting(text, MACHINES))) for text in cases}
        assert await inventory.meeting("available", MACHINES[1:]) == {"b"}
        with pytest.raises(InvalidArgument, match="too much"):
            await inventory.meeting(f"{['x' * 100]}{'.map(a, a+a+a+a+a+a+a+a)' * 12}[0].matches('y')", MACHINES)
        assert await inventory.meeting("!available", MACHINES) == {"c"}
        return found

    assert uvloop.run(chosen()) == cases


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("physmemory > 1", "undeclared reference to 'physmemory'"),
        ("machineArch == X64", "in quotes"),
        ("name = 'a'", "At 1:6"),
        ("name", "true or false"),
        ("physMemory", "true or false"),
        ("attributes.state > 1", "fails on every machine"),
        ("name.matches('(')", "regular expression"),
        ("(" * 1000 + "true" + ")" * 1000, "too deeply"),
        (" " * MAX_EXPRESSION + "true", "Shorten"),
        ("".join(f"{TEN}.all(x{depth}, " for depth in range(9)) + "true" + ")" * 9, "too many steps"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_expression_is_refused_with_its_cause(local, expression, words):
    assert words in problem(local.get(f"{local.drms}/machines", params={"requirements": expression}), 422)
    job = {"script": "true", "requirements": expression}
    assert words in problem(local.post(f"{local.session}/jobs", json=job), 422)
    assert body(local.get(f"{local.drms}/machines", params={"requirements": "available"}))["items"]
