from forensics.analysis.case import Case
from forensics.review.risks import Risks


def find_risks(case: Case) -> Risks:
    return Risks()  # no risk is written yet
