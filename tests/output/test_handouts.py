"""Worksheets, keys, versions and decks."""

import re
import shutil
import subprocess
from random import Random

import pytest
from pptx import Presentation
from pypdf import PdfReader

from engine.drawing.options import Handout, HandoutKind, Versions
from engine.id3.candidates import candidates_at
from engine.id3.questions import Cuts
from engine.teaching.blocks import Cells
from engine.teaching.handouts import papers_for
from engine.teaching.versions import versions_of
from engine.wording import number
from tests.helpers import cells_of, finished, random_rows, work_on, write_csv

ODD = [
    ["Café <b>&$x_1^2%", "色泽 [a]", "好瓜"],
    *(
        [a, b, c]
        for a, b, c in zip(
            ["é#1", "é#1", "\\n{", "\\n{", "\\n{"], ["青绿", "乌黑", "青绿", "乌黑", "乌黑"], "是是否是是", strict=True
        )
    ),
]


def text_in(path):
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text().split()) for page in PdfReader(path).pages)
    return path.read_text("utf-8")


@pytest.mark.parametrize("suffix", ["pdf", "html", "tex"])
def test_no_answer_is_in_a_worksheet_and_all_are_in_its_key(suffix, cli, tmp_path):
    sheet, key = tmp_path / f"sheet.{suffix}", tmp_path / f"key.{suffix}"
    cli("--sample", "apps-ages", "--worksheet", "--export", sheet)
    cli("--sample", "apps-ages", "--worksheet", "--key", "--export", key)
    tree = finished("apps-ages").tree
    answers = [tree.show(tree.impurity[0]), *(tree.show(tree.score[node]) for node in tree.steps), "Step 1"]
    answers += [
        number(each.question.thresholds[0]) for each in candidates_at(tree, 0) if isinstance(each.question, Cuts)
    ]
    questions = re.sub(r"<style>.*</style>|p\{\\dimexpr [\d.]+", "", text_in(sheet), flags=re.DOTALL)
    assert [each for each in answers if re.search(rf"\b{each}\b", questions)] == []
    assert [each for each in answers if each not in text_in(key)] == []
    assert all(word in questions for word in ("Name", "The task", "Your tree"))


@pytest.mark.parametrize("seed", range(12))
def test_a_worksheet_is_the_same_whatever_the_answer_is(seed):
    random = Random(seed)
    rows = random_rows(random, 16)
    other = [
        rows[0],
        *(
            [*row[:-1], label]
            for row, label in zip(rows[1:], random.sample([row[-1] for row in rows[1:]], len(rows) - 1), strict=True)
        ),
    ]

    def without_the_table(work):
        blocks = papers_for(work, Handout(HandoutKind.WORKSHEET), "")[0].blocks
        return [block for block in blocks if not (isinstance(block, Cells) and not block.is_form)]

    assert without_the_table(work_on(rows)) == without_the_table(finished(other))


@pytest.mark.parametrize("sample", ["tennis", "iris", "penguins", "diabetes"])
def test_versions_differ_are_equally_hard_and_have_no_ties(sample):
    work = work_on(sample, max_depth=2 if sample == "diabetes" else None)
    versions = versions_of(work, Versions(4, seed=3))
    tables = [cells_of(each.table) for each in versions]
    assert len({str(sorted(table)) for table in tables}) == 4 and {len(table) for table in tables} == {14}
    assert len({(len(each.tree.steps), len(each.tree.levels)) for each in versions}) == 1
    for tree in (each.tree for each in versions):
        assert all(sum(each.top for each in candidates_at(tree, node)) == 1 for node in tree.steps.tolist())
    assert [cells_of(each.table) for each in versions_of(work, Versions(2, seed=3))] == tables[:2]


def test_each_version_is_labelled_as_its_key_is(cli, tmp_path):
    for name, more in (("sheet.html", []), ("key.html", ["--key"])):
        assert (
            cli("--sample", "tennis", "--worksheet", "--versions", 3, "--seed", 7, *more, "--export", tmp_path / name)[
                0
            ]
            == 0
        )
    sheet, key = (
        re.findall(r"(version 7-\d)</h1>.*?(<table>.*?</table>)", text_in(tmp_path / name), re.DOTALL)
        for name in ("sheet.html", "key.html")
    )
    assert sheet == key and len(set(sheet)) == 3


def test_a_deck_has_a_slide_for_each_step_on_one_frame(cli, tmp_path):
    cli("--sample", "tennis", "--frames", "step", "--export", tmp_path / "d.pptx", "--export", tmp_path / "d.pdf")
    slides = list(Presentation(tmp_path / "d.pptx").slides)
    titles = ["Predicting Play", "Step 1: split on Outlook", "Step 2: split on Wind", "Step 3: split on Humidity"]
    assert [slide.shapes.title.text[:15] for slide in slides] == [title[:15] for title in titles]
    assert (
        len(
            {
                (shape.left, shape.top, shape.width)
                for slide in slides
                for shape in slide.shapes
                if hasattr(shape, "image")
            }
        )
        == 1
    )
    table = next(shape.table for shape in slides[1].shapes if shape.has_table)
    assert [row.cells[1].text for row in table.rows] == ["Gain", "★ 0.247", "0.152", "0.048", "0.029"]
    assert len(PdfReader(tmp_path / "d.pdf").pages) == 4 and "Overcast is pure" in text_in(tmp_path / "d.pdf")
    cli("--sample", "iris", "--frames", "level", "--regions", "--export", tmp_path / "r.pptx")
    assert {
        sum(hasattr(shape, "image") for shape in slide.shapes) for slide in Presentation(tmp_path / "r.pptx").slides
    } == {2}


@pytest.mark.skipif(not (shutil.which("xelatex") and shutil.which("pdftotext")), reason="needs XeLaTeX and Poppler")
def test_the_latex_compiles_with_accents_chinese_and_markup(cli, tmp_path):
    cli(write_csv(tmp_path / "odd.csv", ODD), "--export", tmp_path / "odd.tex")
    subprocess.run(["xelatex", "-halt-on-error", "odd.tex"], cwd=tmp_path, check=True, capture_output=True, timeout=100)
    text = subprocess.check_output(["pdftotext", tmp_path / "odd.pdf", "-"], text=True)
    assert "Missing character" not in (tmp_path / "odd.log").read_text("utf-8")
    assert all(word in text for word in ("Café", "é#1", "青绿", "&$x_1"))
