import secrets
import subprocess

import uvloop

from adapters.accounts import Account
from adapters.runner import Runner
from tests.support.labs import need_lab_users


def test_an_account_whose_name_is_anothers_uid_does_not_get_that_ones_commands():
    need_lab_users()
    number = 2 * 10**9 + secrets.randbelow(10**8)
    subprocess.run(["/usr/sbin/useradd", "--badname", "--no-log-init", "--user-group", str(number)], check=True)
    try:
        owner = Account("owner", number, number, (number,), "/", "/bin/sh")
        result = uvloop.run(Runner().run(["sh", "-c", "id -u; id -G"], owner))
    finally:
        subprocess.run(["/usr/sbin/userdel", "--force", str(number)], capture_output=True)
    assert result.text.split() == [str(number)] * 2
