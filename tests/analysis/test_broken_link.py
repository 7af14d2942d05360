"""With no rule for its fault, a recorded job that was held up still gets the right owner."""

import csv
from itertools import groupby

from forensics.analysis import reading
from forensics.analysis.case import open_case
from forensics.analysis.rules.catalogue import Catalogue, load_causes
from forensics.question import Question
from tests.analysis.recordings import FOLDER, load, write
from tests.sweeps import EVERYTHING

LEAST_SHARE = 0.9
USUAL_STORES = ("fleet-a", "fleet-b")  # they have nearly every fault that was recorded


def test_without_the_rules_nine_in_ten_broken_links_name_the_right_owner(tmp_path, monkeypatch):
    with (FOLDER / "held_up.csv").open(encoding="utf-8") as file:
        runs = list(csv.DictReader(file))
    recorded = {run["fault"] for run in runs}
    others = Catalogue([cause for cause in load_causes().causes if cause.id not in recorded], [])
    monkeypatch.setattr(reading, "load_causes", lambda folders: others)
    runs = [run for run in runs if EVERYTHING or run["store"] in USUAL_STORES]
    wrong = []
    for name, of_store in groupby(runs, lambda run: run["store"]):
        store = write(tmp_path / name, load(FOLDER / name))
        for run in of_store:
            with open_case(store, Question(run_id=int(run["run_id"]))) as case:
                answer = case.explain()
            assert run["fault"] not in [finding.cause for finding in answer.findings]
            link = answer.broken_link
            if not (link and link.seen and link.owner == run["owner"]):
                wrong.append((run, link))
    print(f"{len(runs) - len(wrong)} of {len(runs)} right")
    assert len(wrong) <= len(runs) * (1 - LEAST_SHARE), wrong
