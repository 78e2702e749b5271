"""A class's folder, as the platforms deliver it."""

from pathlib import Path

import pytest

from janken.errors import InputError
from janken.hand_ins import hand_ins
from tests.arena.files import archive


def put(name, text=""):
    path = Path("class", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def delivered(*names):
    for name in names:
        put(name)
    return {one.name: sorted(one.files()) for one in hand_ins("class")}


@pytest.mark.parametrize(
    "layout",
    [
        ["Pupil Nº{n}_{id}_assignsubmission_file_/day2.py"],  # Moodle
        [f"Pupil Nº{{n}}_{{id}}_assignsubmission_file_{name}.py" for name in ("day2", "helper")],
        ["pupil{n}_{id}_7{id}_day2.py", "pupil{n}_LATE_{id}_8{id}_helper.py"],  # Canvas
        ["day-2-pupil{n}/day2.py", "day-2-pupil{n}/.git/HEAD"],  # GitHub Classroom
        ["day_2_pupil{n}.py"],
        ["aoc_day_2_2023{id}_pupil{n}.py"],
        ["hw_12_2026_pupil{n}.py"],
        ["submission_{id}/day2.py", "submission_metadata.yml"],  # Gradescope
        ["cs_101_pupil{n}.py"],
        ["aoc_2022_{n}_pupil.py"],
    ],
)
def test_a_class_of_30_is_30_hand_ins(folder, layout):
    for n in range(30):
        for name in layout:
            put(name.format(n=n, id=1000 + 7 * n))
    assert len({hand_in.name for hand_in in hand_ins("class")}) == len(hand_ins("class")) == 30


def test_a_suffix_stays_where_names_would_clash(folder):
    for name in ("ada.py", "ada.js", "bo.tar.gz", "cy/a", "cy.zip"):
        put(name)
    assert [one.name for one in hand_ins("class")] == ["ada.js", "ada.py", "bo", "cy", "cy.zip"]


@pytest.mark.parametrize(
    ("prefix", "name"),
    [
        ("lovelaceada_4411", "lovelaceada_4411"),
        ("lovelaceada_LATE_4411", "lovelaceada_4411"),
        ("team_red_4411", "team_red_4411"),
        ("team_1_4411", "team_1_4411"),
        ("team_1_LATE_4411", "team_1_4411"),
        ("anon_aB3xZ", "anon_aB3xZ"),
        ("LATE_anon_aB3xZ", "anon_aB3xZ"),
        ("zoe\u0308_4411", "zoe\u0308_4411"),
    ],
)
def test_canvas_files_with_one_prefix_are_one_hand_in(folder, prefix, name):
    files = f"{prefix}_90211_day2.py", f"{prefix}_90212_02_help_me.py", f"{prefix}_90213_2022_in"
    assert delivered(*files) == {name: ["02_help_me.py", "2022_in", "day2.py"]}


def test_a_text_or_a_link_from_canvas_has_its_pupils_name(folder):
    found = delivered("team_1_4411_text.html", "anon_aB3xZ_link.html", "bo_LATE_7_text.html")
    assert found == {
        "anon_aB3xZ": ["link.html"],
        "bo_7": ["text.html"],
        "team_1_4411": ["text.html"],
    }


@pytest.mark.parametrize(
    ("names", "first"),
    [
        ("day2-1.py helper-3.py Makefile-1", "day2.py helper.py Makefile"),
        ("part-1.py part-2.py", "part-1.py part-2.py"),
        ("Part-1.py", "Part-1.py"),
        ("part-1-1.py part-2.py", "part-1.py part-2.py"),
        ("task-1.py task-2.py", "task-1.py task-2.py"),
        ("day-1.py 2022-02.py", "day-1.py 2022-02.py"),
    ],
)
def test_only_what_canvas_added_is_taken_off_a_name(folder, names, first):
    files = (f"ada_4411_9021{n}_{name}" for n, name in enumerate(names.split()))
    assert delivered(*files) == {"ada_4411": sorted(first.split())}


def test_a_name_that_the_program_uses_stays(folder):
    put("ada_4411_90211_bot-1.py", "open('model-10.txt')")
    assert delivered("ada_4411_90212_model-10.txt") == {"ada_4411": ["bot.py", "model-10.txt"]}


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
@pytest.mark.parametrize(("prefix", "name"), [("P Q_4411", "P Q"), ("Default team",) * 2])
def test_all_that_moodle_has_of_a_pupil_is_one_hand_in(folder, prefix, name, joint):
    kinds = {"day2-1.py": "file", "helper.py": "file", "onlinetext.html": "onlinetext"}
    files = (f"{prefix}_assignsubmission_{kind}{joint}{file}" for file, kind in kinds.items())
    assert delivered(*files) == {name: list(kinds)}


def test_namesakes_on_moodle_keep_their_ids(folder):
    pupils = ["Ada_3", "Participant_1", "Participant_2"]
    files = (f"{pupil}_assignsubmission_file/a.py" for pupil in pupils)
    assert list(delivered(*files, "Ada.py")) == ["Ada", *pupils]


def pack(name, files):
    """A `Path` in the place of a file's text is where a link leads."""
    archive(files, str(put(name)))


@pytest.mark.parametrize("name", ["ada.zip", "ada.tar.gz"])
@pytest.mark.parametrize("inside", ["", "./", "work/"])
@pytest.mark.parametrize(
    "spare",
    [
        {".venv/pyvenv.cfg": "", ".venv/bin/python": Path("/usr/bin/python3")},
        {"env/pyvenv.cfg": "", "env/bin/python": "built for another machine"},
        {"env\\pyvenv.cfg": "", "env\\Scripts\\activate_this.py": ""},
        {f"node_modules/a/{n}.js": "" for n in range(11)},
        {f".git/objects/{n}": "" for n in range(11)},
        {"target/CACHEDIR.TAG": "", "target/debug/day2": "0" * 4000},
    ],
)
def test_an_archive_sheds_what_a_folder_does(folder, monkeypatch, name, inside, spare):
    monkeypatch.setattr("janken.hand_ins.MOST_FILES", 10)
    monkeypatch.setattr("janken.hand_ins.LARGEST_UNPACKED", 3000)
    pack(name, {inside + path: text for path, text in (spare | {"day2.py": "print()"}).items()})
    assert delivered() == {"ada": [inside.lstrip("./") + "day2.py"]}


def test_a_small_package_that_is_handed_in_stays(folder):
    pack("ada.zip", {"day2.js": "", "node_modules/sum/index.js": ""})
    assert delivered() == {"ada": ["day2.js", "node_modules/sum/index.js"]}


def test_a_hand_in_that_is_its_own_virtual_environment(folder):
    pack("ada.zip", dict.fromkeys(["a/day2.py", "a/pyvenv.cfg", "a/lib/site-packages/b.py"], ""))
    assert delivered() == {"ada": ["a/day2.py", "a/pyvenv.cfg"]}


def test_no_path_leads_out_from_a_spare_folder(folder):
    pack("ada.zip", {"day2.py": "", ".venv/pyvenv.cfg": "", ".venv/../../bo.py": ""})
    with pytest.raises(InputError, match="outside its folder"):
        delivered()


def test_a_zip_from_powershell(folder):
    files = {"ada\\": "", "ada\\lib\\": "", "ada\\lib\\a.py": "", "__MACOSX\\ada\\a.py": ""}
    pack("ada.zip", files)
    assert delivered() == {"ada": ["ada/lib/a.py"]}
