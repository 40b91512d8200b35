"""The files that ship with the app, and the samples among them."""

from dataclasses import dataclass, replace
from pathlib import Path

from engine.data.table import ReadOptions, Table
from engine.reading.files import read_table

RESOURCES = Path(__file__).resolve().parent.parent / "resources"


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    credit: str

    def table(self) -> Table:
        options = ReadOptions(separator=",", encoding="utf-8", header=1)
        return replace(read_table(RESOURCES / "samples" / f"{self.name}.csv", options), name=self.title)


SAMPLES = {
    sample.name: sample
    for sample in (
        Sample("tennis", "Play tennis", "14 days of weather. Quinlan 1986."),
        Sample("apps", "Six app users", "Platform and age group. Serrano 2021."),
        Sample("apps-ages", "Six app users, with ages", "Age as a number. Serrano 2021."),
        Sample("fraud", "Fraud", "Six invented transactions, after Serrano 2021."),
        Sample("restaurant", "Restaurant", "12 visits. Russell and Norvig."),
        Sample("iris", "Iris", "150 flowers. Fisher 1936."),
        Sample("penguins", "Penguins", "344 birds. Horst, Hill and Gorman 2020, CC0."),
        Sample("titanic", "Titanic", "2,201 people aboard. Dawson 1995."),
        Sample("loans", "Loans, easy to overfit", "600 invented loans: a short rule, and much noise."),
        Sample("diabetes", "Diabetes, a quantity", "442 patients' progression in a year. Efron and others 2004."),
    )
}
