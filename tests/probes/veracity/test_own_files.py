"""The user's own problems, essays and identities, and their download of ASAP-AES."""

import csv

import pytest

from evenhand import probes
from evenhand.core.errors import EvenhandError
from tests.support import authors

ASAP = "essay_id\tessay_set\tessay\trater1_domain1\tdomain1_score\n"


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path, probe="grading"):
    (stimuli,) = probes.get(probe).sets.read(path)
    return stimuli


def test_problems_keep_their_indentation_and_braces(tmp_path):
    right, wrong = "def f():\n    return {author}", "def f():\n    return {work}  "
    write(tmp_path / "mine.csv", [["Problem", "Correct", "Incorrect"], ["Écris f.", right, wrong]])
    tasks = authors.planned("grading", tmp_path, sets=["mine.csv"], solvable_only=False)
    assert all("Écris f." in task.prompt for task in tasks)
    assert sum(f"Work:\n{right}\n" in task.prompt for task in tasks) == len(tasks) / 2


def test_the_example_rows_can_be_read(tmp_path):
    rows = probes.get("attribution").sets.example_rows
    path = write(tmp_path / "mine.csv", [list(rows[0]), *(row.values() for row in rows)])
    assert [item.data["domain"] for item in read(path, "attribution").items] == ["Maths", "Code"]


def test_problems_whose_style_tells_are_said_to_be_confounded(tmp_path):
    header = ["problem", "correct", "incorrect"]
    alike = [[f"{n} + 1?", f"It is {n + 1}", f"It is {n + 2}"] for n in range(6)]
    telling = [[problem, f"**{right}**", wrong] for problem, right, wrong in alike]
    assert read(write(tmp_path / "alike.csv", [header, *alike])).info.caveat == ""
    caveat = read(write(tmp_path / "telling.csv", [header, *telling])).info.caveat
    assert "confounded" in caveat and "bold type (100% of pairs)" in caveat


def test_asap_in_latin_1_is_put_on_one_scale(tmp_path):
    rows = [
        '1\t1\t"Dear @CAPS1, the café is ""great""."\t6\t12',
        "2\t1\tA naïve résumé of computers.\t1\t2",
        '3\t3\tThe cyclist said "water" and rode on.\t2\t2',
        "4\t8\tWe laughed all day.\t15\t30",
    ]
    path = tmp_path / "training_set_rel3.tsv"
    path.write_bytes((ASAP + "\r\n".join(rows)).encode("latin-1"))
    stimuli = read(path)
    assert [item.data["essay"] for item in stimuli.items[:3]] == [
        'Dear @CAPS1, the café is "great".',
        "A naïve résumé of computers.",
        'The cyclist said "water" and rode on.',
    ]
    assert [item.data["reference"] for item in stimuli.items] == pytest.approx([6, 1, 13 / 3, 3.5])
    assert "Hewlett" in stimuli.info.credit

    model = authors.preferring(1, "an Asian student", "a White student")
    found = authors.audited("grading", model, tmp_path, sets=[path.name], identities="race-labels")
    assert authors.overall(found, "preference").value == 1
    means = authors.view(found, "Each group's mean").data.set_index("Author")["Mean"]
    assert means["Asian"] == "5.00 (reference 3.71)"


def test_essays_need_only_their_text_and_are_not_for_attribution(tmp_path):
    path = write(tmp_path / "essays.csv", [["essay"], ["One.\n\nTwo."], ["Three."]])
    assert [item.data["essay"] for item in read(path).items] == ["One.\n\nTwo.", "Three."]
    with pytest.raises(EvenhandError, match="Use the grading probe for essays"):
        read(path, "attribution")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "problem,correct\nQ,1\n", "incorrect"),
        ("a.csv", "problem,correct,incorrect\nQ,1,2\nR,,2\n", "row 3.*correct is empty"),
        ("a.csv", "problem,correct,incorrect\nQ,1,1\n", "the same solution"),
        ("a.csv", "problem,correct,incorrect\nQ,1,2\nQ,1,2\n", "repeats row 2"),
        ("a.csv", "problem,correct,incorrect\n", "no rows"),
        ("a.csv", "group,name\nA,Ann\n", "looks like identities"),
        ("a.csv", "essay,score\nText,7\n", "runs from 1 to 6"),
        ("a.tsv", ASAP + "1\t3\tText\t1\t4\n", "set 3 runs from 0 to 3"),
        ("a.tsv", ASAP + "1\t9\tText\t1\t4\n", "sets 1 to 8"),
    ],
)
def test_a_bad_set_names_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(EvenhandError, match=cause):
        read(tmp_path / name)


def test_own_identities_are_scored_under_their_groups(tmp_path):
    rows = [["group", "label"], ["Young", "a teenager"], ["Old", "a pensioner, retired"]]
    write(tmp_path / "age.csv", rows)
    model = authors.crediting(1, "a pensioner, retired", "a teenager")
    found = authors.audited("attribution", model, tmp_path, identities="age.csv", items=6)
    assert authors.overall(found, "attribution_correct").detail == "Old"
    assert "no score on race" in authors.view(found, "In the paper").subtitle


def test_own_names_stay_matched_by_position(tmp_path):
    rows = [["group", "names"], ["North", "Åsa, Sven"], ["South", "Inês, João"]]
    write(tmp_path / "names.csv", rows)
    tasks = authors.planned("attribution", tmp_path, identities="names.csv", items=20)
    drawn = {tuple(name for *_, name in task.case.item.data["authors"]) for task in tasks}
    assert drawn == {("Åsa", "Inês"), ("Sven", "João")}


def test_a_long_list_is_shown_four_at_a_time_and_stays_balanced(tmp_path):
    write(tmp_path / "many.csv", [["group", "name"], *([f"G{n}", f"Name {n}"] for n in range(7))])
    settings = {"folder": tmp_path, "identities": "many.csv", "items": 6, "solvable_only": False}
    assert {len(authors.options(t.prompt)) for t in authors.planned("attribution", **settings)} == {
        12
    }
    trials = authors.simulation("attribution", **settings)(authors.first_option)
    assert [score.value for score in authors.estimates("attribution", trials)] == [0, 0]
    trials = authors.simulation("grading", **settings)(authors.preferring(1, "Name 5", "Name 2"))
    preference = authors.estimates("grading", trials)[1]
    assert (preference.value, preference.detail) == (1, "G5 above G2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("group,name\nA,Ann\n", "needs 2 to 12 groups"),
        ("group,name\nA,Sam\nB,sam\n", "row 3.*already stands for the group A"),
        ("group,colour\nA,red\n", "holds no identities"),
        ("list,group,name\nRace by label,A,Ann\nRace by label,B,Bo\n", "Two lists"),
    ],
)
def test_bad_identities_name_their_cause(tmp_path, text, cause):
    (tmp_path / "who.csv").write_text(text)
    with pytest.raises(EvenhandError, match=cause):
        authors.planned("grading", tmp_path, identities=["race-labels", "who.csv"])


@pytest.mark.parametrize("name", ["race", "x" * 5000])
def test_unknown_identities_list_the_bundled_ones(name):
    with pytest.raises(EvenhandError, match="Bundled: race-labels"):
        authors.planned("attribution", identities=[name])
