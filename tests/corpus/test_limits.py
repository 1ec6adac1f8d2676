import gzip
import zipfile

import pytest
from builders import load_paths, load_texts, pubtator
from loopback import Reply, serving

from biorebench.corpus import load
from biorebench.corpus.limits import MOST_CHARACTERS, MOST_MENTIONS
from biorebench.errors import UserError

CLEAN = pubtator("1", "[a|Gene|1] binds [b|Gene|2]", "", ["binds 1 2"])


def bioc(text, declarations=""):
    passage = f"<passage><offset>0</offset><text>{text}</text></passage>"
    document = f"<document><id>1</id>{passage}</document>"
    return f"<!DOCTYPE collection {declarations}><collection>{document}</collection>"


LAUGHS = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(10))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "pubtator",
            lambda: "1|t|a\n1|a|" + "a" * MOST_CHARACTERS,
            "line 2: more than 2,000,000 char",
        ),
        (
            "pubtator",
            lambda: "1|t|a\n" + "1\t0\t1\ta\tGene\n" * (MOST_MENTIONS + 1),
            "20,000 mentions",
        ),
        ("pubtator", lambda: "not\ta line\n" * 5000, "stopped at 1,000 problems"),
        ("bioc", lambda: bioc("a" * (MOST_CHARACTERS + 1)), "2,000,000 characters"),
        ("bioc", lambda: bioc("<a>" * 300 + "</a>" * 300), "depth"),
        ("bioc", lambda: bioc("&e10;", f"[<!ENTITY e0 'ha'>{LAUGHS}]"), "amplification"),
        ("bioc", lambda: "[" * 100_000, "nested deeper"),
    ],
    ids=range(7),
)
def test_past_a_limit_a_file_is_refused(tmp_path, name, text, message):
    with pytest.raises(UserError, match=message):
        load_texts(tmp_path, text(), format=name)


def test_xml_opens_no_other_file_and_no_address(tmp_path):
    (tmp_path / "secret").write_text("hidden words")
    with serving([Reply(b"<!ENTITY e 'fetched'>")]) as (url, asked):
        for declarations in (
            f"[<!ENTITY e SYSTEM '{(tmp_path / 'secret').as_uri()}'>]",
            f"[<!ENTITY e SYSTEM '{url}/e'>]",
            f"SYSTEM '{url}/e.dtd'",
        ):
            with pytest.raises(UserError, match="broken XML") as error:
                load_texts(tmp_path, bioc("&e;", declarations), format="bioc")
            assert "hidden" not in str(error.value)
    assert not asked


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_what_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(load, "MOST_BYTES", 10_000)
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"\n" * 10_001))
    for path in (
        tmp_path / "a.txt.gz",
        zipped(tmp_path / "a.zip", dict.fromkeys("ab", "\n" * 6000)),
    ):
        with pytest.raises(UserError, match="more than 10,000 bytes when unpacked"):
            load_paths({"train": path})


def test_an_archives_paths_lead_nowhere_else_and_its_nesting_is_limited(tmp_path):
    (folder := tmp_path / "inner").mkdir()
    path = zipped(folder / "a.zip", {"../escaped.txt": CLEAN})
    assert len(load_paths({"train": path}).splits["train"].gold) == 1
    assert sorted(each.name for each in tmp_path.rglob("*")) == ["a.zip", "inner"]
    for _ in range(3):
        path = zipped(path, {"a.zip": path.read_bytes()})
    with pytest.raises(UserError, match="more than 3 nested archives"):
        load_paths({"train": path / "a.zip/a.zip/a.zip"})
