import base64
import html
import re
import runpy
import shutil
import subprocess
from random import Random
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image

from engine.data.bins import Binning
from engine.data.settings import Settings
from engine.drawing.options import Frames, Picture, Style
from engine.export.as_python import as_python
from engine.id3.rules import Categories
from engine.judge.scoring import score_table
from engine.project import commands
from engine.project.work import begin
from engine.reading.files import read_table
from gui.picture.composing import series
from gui.picture.exports import sheet_for, start_painting
from tests.helpers import MARKUP, finished, random_rows, shared, table_of, write_csv

LITERAL = ("<b>age</b>", "a&b", "<i>", "<18")


@pytest.fixture
def markup(cli, tmp_path):
    def export(suffix, *options):
        path = tmp_path / f"tree{suffix}"
        assert cli(write_csv(tmp_path / "markup.csv", MARKUP), "--export", path, *options)[0] == 0
        return path

    return export


def svg_texts(data):
    return " ".join(text.text or "" for text in ElementTree.fromstring(data).iter("{http://www.w3.org/2000/svg}text"))


def tool(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    return subprocess.run([name, *arguments], capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("suffix", "read"),
    [
        (".svg", lambda path: svg_texts(path.read_bytes())),
        (".dot", lambda path: svg_texts(tool("dot", "-Tsvg", path))),
        (".graphml", lambda path: " ".join(ElementTree.parse(path).getroot().itertext())),
        (".pdf", lambda path: tool("pdftotext", path, "-").decode()),
        *((suffix, lambda path: path.read_text("utf-8")) for suffix in (".txt", ".json", ".py")),
    ],
)
def test_markup_stays_text(suffix, read, markup):
    text = read(markup(suffix))
    assert [word for word in LITERAL if word not in text] == []


def test_the_page_is_self_contained_and_literal(markup):
    page = markup(".html", "--title", "<script>x</script>").read_text("utf-8")
    assert not re.search(r"<script|<i>|<b>age|https?:", page)
    assert all(html.escape(word) in page for word in LITERAL)
    assert "<b>age</b>" in svg_texts(base64.b64decode(re.search('base64,([^"]+)', page)[1]))


def test_a_long_solution_says_where_it_is_cut(cli, tmp_path):
    messages = cli("--sample", "penguins", "--target", "Island", "--export", tmp_path / "page.html")[2]
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "first 20" in messages
    assert ("Only the first 20" in page, "Step 20" in page, "Step 21" in page) == (True, True, False)


def assert_predicts_as_the_app(work, rows, folder):
    (folder / "tree.py").write_text(as_python([work.tree], work.settings.conventions), "utf-8")
    predict = runpy.run_path(str(folder / "tree.py"))["predict"]
    expected = score_table([work.tree], work.settings.conventions, table_of(rows)).added[0].cells.to_pylist()
    assert [predict(dict(zip(rows[0], row, strict=True))) for row in rows[1:]] == expected


def test_the_python_function_predicts_as_the_app_does(tmp_path):
    for seed in range(30):
        random = Random(seed)
        rows = random_rows(random)
        work = finished(rows, Settings(binning=Binning(3) if seed % 4 == 0 else None), yes_no=seed % 3 == 0)
        mixed = [[random.choice([*column[1:], "", "?", "77"]) for column in zip(*rows, strict=True)] for _ in range(60)]
        assert_predicts_as_the_app(work, rows + mixed, tmp_path)


def test_the_python_function_reads_cells_as_people_write_them(tmp_path):
    rows = [["price", "when", 'it\'s "odd"\\', "class"]]
    for n in range(40):
        rows.append(
            [
                f"${900 + n * 37 % 400:,}.50",
                f"{n % 28 + 1:02}/{n % 5 + 1:02}/2024",
                ["Red", "RED", "blue "][n % 3],
                "ABC"[n * n % 7 % 3],
            ]
        )
    work = finished(rows)
    assert len(set(work.tree.questions.attributes[work.tree.is_split])) > 1
    assert_predicts_as_the_app(work, rows, tmp_path)


def test_the_python_function_of_a_very_deep_tree_runs(tmp_path):
    rows = [["x", "class"], *([str(2 * n + 5), "ab"[n % 2]] for n in range(150))]
    assert_predicts_as_the_app(finished(rows), rows, tmp_path)


def test_png_is_white_at_twice_the_size_unless_asked(cli, tmp_path):
    def picture(*options):
        cli("--sample", "tennis", "--export", tmp_path / "tree.png", *options)
        with Image.open(tmp_path / "tree.png") as image:
            return image.convert("RGBA")

    usual = picture()
    assert usual.getpixel((0, 0)) == (255, 255, 255, 255)
    assert abs(usual.width - 2 * picture("--scale", 1).width) <= 1
    assert picture("--transparent").getpixel((0, 0))[3] == 0
    assert picture("--size", "slide").size == (3840, 2160)
    assert np.ptp(np.array(picture("--theme", "print"))[..., :3], axis=2).max() == 0


def test_a_tree_that_cannot_fit_is_folded_not_shrunk(qapp):
    start_painting()
    random = Random(0)
    work = finished(
        [[*"abc", "class"], *([*(random.random() for _ in "abc"), random.choice("YN")] for _ in range(4_000))]
    )
    sheet, told = sheet_for(".png", work, Picture())
    assert sheet.pixels[0] * sheet.pixels[1] <= 64_000_000
    assert sheet.zoom >= 1
    assert any(card.content.mark for card in sheet.scenes[0].cards)
    assert "folded" in told[0]


def test_the_whole_car_tree_is_legible_in_one_png_left_to_right(qapp):
    from engine.project.commands import finish
    from engine.project.work import begin
    from engine.reading.files import read_table

    start_painting()
    work = finish(begin(read_table(shared("id3/car.csv"))))
    sheet, _ = sheet_for(".png", work, Picture(Style(sideways=True), whole=True))
    assert (work.tree.leaf_count, sheet.scenes[0].folded, sheet.zoom >= 1) == (296, set(), True)


def test_in_a_series_nodes_stay_put(cli, tmp_path):
    cli("--sample", "restaurant", "--frames", "step", "--export", tmp_path / "r.png", "--export", tmp_path / "r.gif")
    assert sorted(path.name for path in tmp_path.glob("*.png")) == [f"r-0{n}.png" for n in range(5)]
    with Image.open(tmp_path / "r.gif") as animation:
        assert animation.n_frames == 5
    sheets, _ = series(sheet_for(".png", finished("tennis"), Picture(frames=Frames.LEVEL))[0], by_level=True)
    assert [len(sheet.scenes[0].nodes) for sheet in sheets] == [1, 4, 8]
    assert len({sheet.pixels for sheet in sheets}) == 1
    tops = [[(round(x + width / 2, 6), y) for x, y, width, _ in sheet.scenes[0].boxes.tolist()] for sheet in sheets]
    assert tops[1] == tops[2][:4]


def test_rules(cli, tmp_path):
    cli("--sample", "restaurant", "--export", tmp_path / "rules.txt")
    rules = (tmp_path / "rules.txt").read_text("utf-8")
    assert "IF Patrons = Some THEN WillWait = Yes  (4 of 4 rows)" in rules
    assert "Type is French THEN WillWait = No" in rules


@pytest.mark.parametrize("size", ["slide", "slide-4-3"])
@pytest.mark.parametrize("shape", ["fan", "chain", "bush", "stump"])
def test_a_slide_shows_all_of_twenty_leaves_and_fills_its_page(shape, size, qapp):
    start_painting()
    work = {
        "fan": lambda: finished(
            [["region", "answer"], *([f"region {n % 20} of the land", f"answer {n % 20 % 3}"] for n in range(200))]
        ),
        "chain": lambda: finished([["x", "class"], *([2 * n + 5, "ab"[n % 2]] for n in range(20))]),
        "bush": lambda: finished("loans", categories=Categories.TWO_GROUPS, max_leaves=20),
        "stump": lambda: finished("tennis"),
    }[shape]()
    sheet, told = sheet_for(".png", work, Picture(size=size))
    assert (sheet.scenes[0].folded, told, sheet.legible) == (set(), [], True)
    filled = [side * sheet.zoom / pixels for side, pixels in zip(sheet.content.toTuple(), sheet.pixels, strict=True)]
    assert 0.95 < max(filled) <= 1.001 and min(filled) > 0.6


@pytest.mark.parametrize(
    "name", ["real/Telco-Customer-Churn.csv", "id3/car.csv", "bench/soybean.csv", "bench/r-sacramento.csv"]
)
def test_the_default_png_has_a_shape_that_a_page_can_hold(name, qapp):
    start_painting()
    sheet, _ = sheet_for(".png", commands.finish(begin(read_table(shared(name)))), Picture())
    assert max(sheet.pixels) <= min(12_000, 3 * min(sheet.pixels))
    assert (sheet.zoom >= 1, len(sheet.scenes[0].nodes) > 40) == (True, True)


def test_the_overview_and_the_regions_are_exported_from_the_command_line(cli, tmp_path):
    assert cli("--sample", "iris", "--overview", "--export", tmp_path / "o.svg")[0] == 0
    assert cli("--sample", "diabetes", "--levels", 2, "--regions", "BMI", "--export", tmp_path / "r.svg")[0] == 0
    assert (
        "100% setosa" in (tmp_path / "o.svg").read_text("utf-8"),
        "BMI →" in (tmp_path / "r.svg").read_text("utf-8"),
    ) == (True, True)
    assert cli("--sample", "iris", "--regions", "--export", tmp_path / "r.gif")[0] == 2


def test_a_worksheet_tells_the_student_where_a_split_is_forced(cli, tmp_path):
    cli("--sample", "tennis", "--force", 0, "Wind", "--worksheet", "--export", tmp_path / "sheet.html")
    assert (tmp_path / "sheet.html").read_text("utf-8").count("split the root on Wind") == 1


def test_a_yes_no_question_about_two_values_names_both_and_the_rest(cli, tmp_path):
    outline = cli("--sample", "tennis", "--yes-no", "--export", "-", "--export", tmp_path / "tree.dot")[1]
    assert "Outlook is not Overcast" in outline
    assert 'label="Normal or other"' in (tmp_path / "tree.dot").read_text("utf-8")


def test_regions_say_their_answers_and_the_overview_has_the_users_names(cli, tmp_path):
    cli("--sample", "iris", "--levels", 1, "--regions", "--theme", "print", "--export", tmp_path / "r.svg")
    cli("--sample", "iris", "--name", 1, "Tiny", "--overview", "--export", tmp_path / "o.svg")
    assert (tmp_path / "r.svg").read_text("utf-8").count("setosa") == 2
    assert "Tiny" in (tmp_path / "o.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "options", [["--top-down", "--left-to-right"], ["--overview", "--regions"], ["--regions", *["Petal width"] * 2]]
)
def test_pictures_that_contradict_themselves_are_refused(options, cli, tmp_path):
    assert cli("--sample", "iris", *options, "--export", tmp_path / "x.png")[0] == 2
    assert not (tmp_path / "x.png").exists()


def test_graphml_is_the_drawn_tree_with_its_empty_leaves(cli, tmp_path):
    assert cli("--sample", "tennis", "--force", 0, "Temperature", "--export", tmp_path / "t.graphml")[0] == 0
    graph = nx.read_graphml(tmp_path / "t.graphml")
    assert nx.is_arborescence(graph)
    root = graph.nodes["n0"]
    assert (root["label"], root["kind"], root["rows"], round(root["score"], 3)) == ("Temperature", "forced", 14, 0.029)
    assert sorted(edge["label"] for edge in graph["n0"].values()) == ["Cool", "Hot", "Mild"]
    assert [label for _, child, label in graph.edges(data="label") if graph.nodes[child]["kind"] == "empty"] == ["Rain"]

    assert cli("--sample", "tennis", "--target", "Play", "--target", "Wind", "--export", tmp_path / "t.graphml")[0] == 0
    assert nx.number_weakly_connected_components(nx.read_graphml(tmp_path / "t.graphml")) == 2
