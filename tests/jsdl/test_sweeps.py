import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.errors import InvalidArgument, TooLarge
from tests.jsdl.documents import (
    POSIX,
    SAMPLES,
    arguments,
    assign,
    element,
    exact,
    job,
    loop,
    problem,
    staging,
    sweep,
    templates,
    translate,
    values,
)

FIRST, SECOND = "//Argument[1]", "//Argument[2]"


def swept(*sweeps):
    return job(arguments("abcdef", "-"), sweeps="".join(sweeps))


def args_of(document, **options):
    batch = translate(document, **options)
    assert batch.problems == []
    found = [" ".join(member.template.args) for member in batch.members()]
    assert batch.count == len(found)
    return found


def test_members_are_numbered_and_carry_their_values():
    batch = translate(swept(sweep(assign([FIRST, SECOND], values("x", "y")))), maxParallel="2")
    assert (batch.is_array, batch.shared, batch.max_parallel) == (True, None, 2)
    for _ in range(2):
        assert [(index, made.args, chosen) for index, made, chosen in batch.members()] == [
            (1, ["x", "x"], {"Argument[1]": "x", "Argument[2]": "x"}),
            (2, ["y", "y"], {"Argument[1]": "y", "Argument[2]": "y"}),
        ]


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (loop(1, 3), "1 2 3"),
        (loop(1, 8, step=3), "1 4 7"),
        (loop("2.0", -2, step=-2), "2 0 -2"),
        (loop(5, 1, 5, 2, step=-1), "4 3 1"),
        (loop(1, 5, 2, 2, 4, 99), "1 3 5"),
        (loop(0.1, 0.3, kind="LoopDouble", step=0.1), "0.1 0.2 0.3"),
        (loop(-0.5, 0.6, "2.5E-1", kind="LoopDouble", step=0.25), "-0.5 -0.25 0.0 0.5"),
        (loop("1e2", "2e2", kind="LoopDouble", step="1e2"), "100.0 200.0"),
        ('<Loop start="1" end="3"><Exception value="2"/></Loop>', "1 3"),
    ],
)
def test_loops(function, expected):
    assert args_of(swept(sweep(assign(FIRST, function)))) == [f"{value} -" for value in expected.split()]


def test_assignments_advance_together():
    assert args_of(swept(sweep(assign(FIRST, values("x", "y")), assign(SECOND, loop(1, 2))))) == [
        "x 1",
        "y 2",
    ]


def test_siblings_follow_each_other_from_the_original():
    document = swept(sweep(assign(FIRST, values("x"))), sweep(assign(SECOND, loop(1, 2))))
    assert args_of(document) == ["x -", "abcdef 1", "abcdef 2"]


def test_nested_siblings_run_through_at_each_outer_step():
    inner = sweep(assign(SECOND, loop(1, 2))) + sweep(assign(SECOND, values("z")))
    document = swept(sweep(assign(FIRST, values("x", "y")), inner))
    assert args_of(document) == ["x 1", "x 2", "x z", "y 1", "y 2", "y z"]


def test_substrings_count_in_the_original_text():
    inner = sweep(assign(f"fn:substring({FIRST}, 5)", values("END")))
    document = swept(sweep(assign(f"substring({FIRST}, 2, 2)", values("", "longer")), inner))
    assert args_of(document) == ["adEND -", "alongerdEND -"]


@pytest.mark.parametrize(
    "match",
    [
        "/j:JobDefinition/j:JobDescription/j:Application/p:POSIXApplication/p:Argument[2]",
        "JobDefinition//argument[last()]/text()",
        "(//*:Argument)[2]",
        "//*[local-name() = 'Argument' and . eq '-']",
        "//p:Executable/following-sibling::p:Argument[position() > 1]",
    ],
)
def test_ways_to_write_a_match(match):
    assert args_of(swept(sweep(assign(match, values("x"))))) == ["abcdef x"]


def test_prefixes_come_from_the_bindings():
    def bound_to(namespace):
        node = element("NamespaceBinding", prefix="v", ns=namespace) + element("Match", "//v:Argument[2]")
        return swept(sweep(element("Assignment", element("DocumentNode", node), values("x"))))

    assert args_of(bound_to(POSIX)) == args_of(bound_to(POSIX.replace("11", "06"))) == ["abcdef x"]
    assert "finds no element" in problem(bound_to("urn:elsewhere")).message


def test_the_draft_form():
    document = swept(sweep(element("Assignment", element("Parameter", SECOND), values("x"))))
    assert args_of(document) == ["abcdef x"]


def test_the_first_of_several_hits_is_swept_with_a_warning():
    document = swept(sweep(assign("//Argument", values("x"))))
    assert args_of(document) == ["x -"]
    assert "finds 2 nodes" in translate(document).warnings[0].message


def test_attributes_numbers_and_whole_elements_can_be_swept():
    counts = values("<Exact>2</Exact>", element("TotalCPUCount", element("LowerBoundedRange", 4)))
    assignments = assign("//Environment/@name", values("A", "B")) + assign("//TotalCPUCount", counts)
    batch = translate(job(element("Environment", 1, name="X"), exact("TotalCPUCount", "N"), "", sweep(assignments)))
    assert batch.problems == []
    assert [(made["jobEnvironment"], made["minSlots"]) for made in templates(batch)] == [
        ({"A": "1"}, 2),
        ({"B": "1"}, 4),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (assign("//Nothing", values("x")), "finds no element"),
        (assign("//Argument[", values("x")), "not valid XPath"),
        (assign("1 to 99999999999", values("x")), "ranges"),
        (assign("doc('other.xml')", values("x")), "cannot call doc"),
        (assign(f"substring({FIRST}, 0, 1)", values("x")), "count from 1"),
        (assign(f"substring({FIRST}, 9, 1)", values("x")), "only 6 characters"),
        (assign([f"substring({FIRST}, 1, 3)", f"substring({FIRST}, 3, 1)"], values("x")), "overlaps"),
        (assign(FIRST, values("x")) + sweep(assign(FIRST, values("y"))), "overlaps"),
        (assign(FIRST, values("x")) + assign(SECOND, loop(1, 2)), "from 1 to 2 values"),
        (assign(FIRST, loop(1, 2, step=0)), "step of 0"),
        (assign(FIRST, loop(2, 1)), "gives no value"),
        (assign(FIRST, loop(1, 1, 1)), "gives no value"),
        (assign(FIRST, loop(1, 2.5)), "whole number"),
        (assign(FIRST, loop(1, "INF", kind="LoopDouble", step=1)), "finite number"),
        (assign(FIRST, loop(1, 2, kind="LoopDouble")), "needs the attribute step"),
        (assign(FIRST, ""), "exactly one of"),
        ("", "needs an Assignment"),
    ],
    ids=range(17),
)
def test_a_faulty_sweep_is_a_problem_and_still_shows_a_job(content, cause):
    batch = translate(swept(sweep(content)))
    [found] = batch.problems
    assert cause in found.message
    assert found.line == 7
    assert len(templates(batch)) == batch.count > 0


def test_a_bad_value_is_found_early_or_stops_the_expansion():
    def with_sources(*uris):
        return job(rest=staging("f", source="x"), sweeps=sweep(assign("//URI", values(*uris))))

    assert problem(with_sources("a", "ftp://host/b")).name == "ftp"
    late = translate(with_sources(*range(100), "ftp://host/b"))
    with pytest.raises(InvalidArgument, match=r"Job 101 .*'ftp'"):
        list(late.members())


def test_sweeps_are_counted_without_being_expanded():
    inner = sweep(assign(SECOND, loop(0, 1, kind="LoopDouble", step="1e-20")))
    batch = translate(swept(sweep(assign(FIRST, loop(1, 10**30, 7)), inner)))
    assert batch.count == (10**30 - 1) * (10**20 + 1)
    assert next(batch.members()).template.args == ["1", "0.0"]


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: assign(FIRST, loop(0, "1e300")), TooLarge, "1E100 jobs"),
        (lambda: assign([FIRST] * 1001, values("x")), TooLarge, "1,000 Sweeps and parameters"),
        (lambda: assign([FIRST] * 9, values("x" * 2**20)), TooLarge, "8 MiB"),
        (
            lambda: assign("//*[count(" * 12 + "//*" + ") > 0]" * 12, values("x")),
            InvalidArgument,
            "processor time",
        ),
    ],
)
def test_limits(make, error, cause):
    with pytest.raises(error, match=cause):
        translate(swept(sweep(make())))


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_costly_xpath_is_stopped_wherever_its_time_runs_out(monkeypatch):
    monkeypatch.setattr("app.translate.jsdl.allowance.MAX_XPATH_SECONDS", 0.004)
    # Each exists() leaves generators to be closed.
    match = "//*[count(" * 6 + "//*[exists(//*)]" + ") > 0]" * 6
    for _ in range(100):
        with pytest.raises(InvalidArgument, match="processor time"):
            translate(swept(sweep(assign(match, values("x")))))


def file_sweep(token, function, name="conf", **default):
    parts = element("TemplateFile", element("FileName", name)), element("FileToken", value=token, **default)
    return sweep(element("Assignment", element("FileSweep", *parts), function))


def test_a_file_sweep_inside_a_sweep():
    batch = translate((SAMPLES / "sweep.jsdl").read_bytes())
    assert (batch.problems, batch.warnings) == ([], [])
    assert [(made["args"][0], made["substitutions"]) for made in templates(batch)] == [
        (f"--mesh={mesh}.msh", [{"fileName": "solver.conf", "tokens": {"@MACH@": mach}}])
        for mesh in ("wing", "hélice")
        for mach in ("0.2", "0.4", "0.8")
    ]


def test_a_default_serves_the_jobs_that_do_not_assign_the_token():
    sweeps = file_sweep("A", values(1), assignDefault="a") + file_sweep("B", values(2), assignDefault="b")
    made = templates(translate(job(sweeps=sweeps)))
    assert [one["substitutions"][0]["tokens"] for one in made] == [{"A": "1", "B": "b"}, {"A": "a", "B": "2"}]


def test_a_template_file_that_nothing_stages_is_copied_from_the_session():
    [made] = templates(translate(job(sweeps=file_sweep("A", values(1)))))
    assert made["staging"] == [{"fileName": "conf", "source": "conf", "creationFlag": "overwrite"}]


@pytest.mark.parametrize(("folder", "name"), [("", "/etc/conf"), ("", "../conf"), ("/work", "conf")])
def test_a_file_that_all_jobs_share_is_never_rewritten(folder, name):
    document = job(element("WorkingDirectory", folder), sweeps=file_sweep("A", values(1), name))
    assert "copy of its own" in problem(document).message


PLACES = {
    "//Executable": lambda text: job(executable=text or " "),
    "//Argument": lambda text: job(element("Argument", text, filesystemName="HOME")),
    "//Environment": lambda text: job(element("Environment", text, name="A")),
    "//Output": lambda text: job(element("Output", text)),
    "//WorkingDirectory": lambda text: job(element("WorkingDirectory", text)),
    "//WorkingDirectory[1]": lambda text: job(
        element("WorkingDirectory", text) + element("Input", "i", filesystemName="TMP")
    ),
    "//InlineData": lambda text: job(rest=staging("f", element("InlineData", text))),
    "//JobName": lambda text: job(rest=element("JobIdentification", element("JobName", text))),
    "//Description": lambda text: job(rest=element("JobIdentification", element("Description", text))),
    "//FileName": lambda text: job(rest=staging(text, source="s")),
    "//Source/URI": lambda text: job(rest=staging("f", source=text or " ", target="https://t/f")),
    "//Target/URI": lambda text: job(rest=staging("f", element("DeleteOnTermination", 1), target=text or " ")),
}
TEXTS = [
    "a",
    "b\tc",
    "",
    "$DRMAA2_INDEX$",
    "https://h/1",
    "https://h/2",
    "https://u:p@h/",
    "ftp://h/1",
    "file:///x",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(PLACES)), st.lists(st.sampled_from([*TEXTS, "x" * 5000]), min_size=2, max_size=4))
def test_each_member_is_what_its_own_document_would_give(match, texts):
    write = PLACES[match]
    document = write("?").replace("</JobDefinition>", sweep(assign(match, values(*texts))) + "</JobDefinition>")
    batch = translate(document, ignore=["ftp"])
    alone = [translate(write(text), ignore=["ftp"]) for text in texts]
    assert [member.template for member in batch.members()] == [one.shared for one in alone]
    assert bool(batch.problems) == any(one.problems for one in alone)
