from tests.support.client import path_of


def test_logs_are_found_wherever_the_template_puts_them(api):
    job = path_of(api.run("echo out; echo err >&2", outputPath="o-$DRMAA2_INDEX$.log"))
    assert (api.get(f"{job}/stdout").text, api.get(f"{job}/stderr").text) == ("out\n", "err\n")
    assert api.get(f"{job}/stdout", headers={"Range": "bytes=1-"}).text == "ut\n"
    assert api.get(f"{job}/files/o-1.log").text == "out\n"


def test_a_log_is_followed_from_before_the_start_to_the_end(api):
    job = api.submit("echo one; until [ -e go ]; do sleep 0.1; done; seq 100000", submitAsHold=True)
    assert api.get(f"{path_of(job)}/stdout").content == b""
    with api.stream("GET", f"{path_of(job)}/stdout?follow=true") as followed:
        api.act(job, "release")
        lines = followed.iter_lines()
        assert next(lines) == "one"
        api.put(f"{path_of(job)}/files/go")
        assert list(lines) == [str(number) for number in range(1, 100001)]
    assert api.read(job)["jobState"] == "DONE"
