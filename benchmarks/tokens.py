"""Status reads with an RS256 token, beside those with a local token. It needs root and the labs' users."""

from benchmarks.load import Server
from benchmarks.report import ROUNDS, Report
from tests.support.client import path_of
from tests.support.gateway import running_gateway
from tests.support.issuer import running_issuer

JOBS = 1000
WORK = "Status reads, 32 connections"

if __name__ == "__main__":
    report = Report()
    with running_issuer() as issuer, running_gateway(issuers=[issuer.table(accounts={"a": "alice"})]) as gateway:
        sides = {}
        for who, token in (("RS256 token", issuer.token("a")), ("local token", gateway.token("alice"))):
            api = gateway.client(token=token)
            array = api.submit_array(jobTemplate={"script": "true", "submitAsHold": True}, beginIndex=1, endIndex=JOBS)
            paths = [path_of(job) for job in api.members(array)]
            sides[who] = Server(gateway.port, {"Authorization": f"Bearer {token}"}), paths
        for _ in range(3 * ROUNDS):  # Short turns, so that a busy moment does not fall on one side.
            for who, (server, paths) in sides.items():
                rate, slowest, _ = server.read_at_random(paths, seconds=1)
                report.add(WORK, "reads/s", who, rate)
                report.add(f"{WORK}, 99th percentile", "ms", who, slowest)
    report.print()
