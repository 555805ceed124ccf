"""Steps that find what a killed predecessor left, and the replacing of tokens."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.accounts import own_account
from adapters.runner import Runner
from app.engine.staging.plan import Step, Verb
from app.engine.staging.steps import Circumstances, Empty, Mover
from app.engine.staging.tokens import replace_tokens
from app.files.place import Place


def carry_out(step, *marks, **how):
    async def each():
        mover, runner = Mover(None, 10**6), Runner()
        places = [Place(runner, own_account(), str(mark)) for mark in marks]
        await asyncio.gather(*(mover.carry_out(at, step, Circumstances(at.path, False, **how)) for at in places))

    asyncio.run(each())


@pytest.fixture
def append(tmp_path):
    (tmp_path / "from").write_text("new")
    return Step(Verb.COPY, "", str(tmp_path / "from"), str(tmp_path / "to"), "append")


@pytest.mark.parametrize(
    ("found", "expected"),
    [("old", "oldnew"), ("oldn", "oldnew"), ("oldnew", "oldnew"), ("oldnew+", "oldnew+"), ("old+", "old+new")],
)
def test_an_append_that_was_killed_is_completed_once(tmp_path, append, found, expected):
    (tmp_path / "to").write_text(found)
    (tmp_path / "mark").write_text("appending 3\n")
    carry_out(append, tmp_path / "mark")
    assert (tmp_path / "to").read_text() == expected


def test_of_steps_that_run_at_once_each_appends_once(tmp_path, append):
    carry_out(append, *[tmp_path / "one", tmp_path / "other"] * 4)
    assert (tmp_path / "to").read_text() == "newnew"


@pytest.mark.parametrize("was_moved", [False, True])
def test_a_substitution_that_was_killed_is_not_made_twice(tmp_path, was_moved):
    file = tmp_path / "f"
    file.write_text("a")
    (file if was_moved else tmp_path / ".batchgate-mark.part").write_text("aa")
    (tmp_path / "mark").write_text("ready \n")
    carry_out(Step(Verb.SUBSTITUTE, str(file), str(file), str(file), tokens={"a": "aa"}), tmp_path / "mark")
    assert file.read_text() == "aa"


def test_an_output_whose_bytes_may_be_late_is_not_delivered_empty(tmp_path, append):
    (tmp_path / "from").write_text("")
    with pytest.raises(Empty):
        carry_out(append, tmp_path / "mark", needs_content=True)
    assert not (tmp_path / "to").exists()


def replaced_plainly(text, tokens):
    if not text:
        return ""
    token = max((token for token in tokens if text.startswith(token)), key=len, default=text[0])
    return tokens.get(token, token) + replaced_plainly(text[len(token) :], tokens)


@given(
    chunks=st.lists(st.text("ab.", max_size=6), max_size=8),
    tokens=st.dictionaries(st.text("ab.", min_size=1, max_size=4), st.text("abé\\1", max_size=3), min_size=1),
)
def test_tokens_are_replaced_in_one_pass_however_the_file_is_cut(chunks, tokens):
    async def source():
        for chunk in chunks:
            yield chunk.encode()

    async def replaced():
        return b"".join([chunk async for chunk in replace_tokens(source(), tokens)])

    assert asyncio.run(replaced()).decode() == replaced_plainly("".join(chunks), tokens)
