from dataclasses import replace

import pytest

from forensics.explanation import map_text
from forensics.render.markdown import COMMENT_LIMIT
from forensics.render.review import charts, words
from forensics.render.review.html import to_html
from forensics.render.review.markdown import to_markdown
from forensics.render.review.text import print_review
from forensics.review.capacity import Trial, Usage
from forensics.review.costs import UncountedFault, Waits
from forensics.review.window import Window
from tests.render.examples import HOSTILE, at
from tests.render.test_markdown import GITHUB_ACTS_ON, OWN_HTML, PARSER, tokens
from tests.reviewing.examples import LIMITS, capacity, lost, of_settings_alone, review, risk


@pytest.fixture
def as_text(capsys, monkeypatch):
    def show(one, verbose=False, columns=160):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.delenv("FORCE_COLOR", raising=False)
        print_review(one, verbose=verbose)
        return capsys.readouterr().out

    return show


@pytest.fixture(params=["text", "markdown", "html"])
def rendered(request, as_text):
    return {"text": as_text, "markdown": to_markdown, "html": to_html}[request.param]


def test_every_format_says_the_same(rendered):
    said = rendered(review())
    for part in (
        "250 jobs waited 50m 0s for runners in all. Known causes account for 30m 0s of that (60%)",
        "In the period before, 200 jobs waited 16m 40s, 2m 0s of it for known causes.",
        "The change would have saved 15m 0s.",
        "Check room.",
        "17000000042",
        "Rotate the secret in place.",
        "Gone since the period before: oom-killed on ci/web (1m 0s and 1 failed job).",
        "The replay misses by 7%.",
        LIMITS,
        "It keeps idle runners. The same goes for ci/web.",
        "values.yaml:7",
        "confirmed",
        "updateStrategy: immediate",
        "GitHub did not answer.",
    ):
        assert part in said


def test_settings_alone_get_no_word_of_jobs(rendered):
    said = rendered(of_settings_alone()).rpartition("</style>")[2].lower()
    assert "the settings of the controller, ci/build and ci/web hold 2 risks." in said
    assert not [word for word in ("what it cost", "period before", "no job") if word in said]


def test_no_risk_of_a_controller_hides_behind_another(rendered):
    found = [replace(risk(None), summary=f"The proxy of {name} is wrong.") for name in ("a.yaml", "b.yaml")]
    said = rendered(review(risks=replace(review().risks, found=[risk(), *found])))
    assert "The proxy of a.yaml is wrong." in said and "The proxy of b.yaml is wrong." in said


def test_a_step_never_comes_without_its_warning(as_text):
    only_mending = replace(review().costs, lost_time=[lost(fix=[])])
    assert "Remedy: Create the secret. Warning: Running jobs may die." in as_text(
        review(costs=only_mending, changes=[])
    )


def test_the_text_counts_what_it_leaves_to_verbose(as_text):
    names = [f"ci/set-{number}" for number in range(14)]
    many = review(
        costs=replace(review().costs, lost_time=[lost(scale_set=name) for name in names]),
        capacity=[replace(capacity(name), recommendation=None) for name in names],
    )
    brief = as_text(many)
    assert "14 of 14 scale sets could be replayed, and the replay misses their real waits by 7%." in brief
    assert "adds 4 more rows" in brief and "adds 11 more scale sets" in brief and names[-1] not in brief
    assert as_text(many, verbose=True).count(names[-1]) == 2


def with_rows(rows, **changes):
    return review(costs=replace(review().costs, lost_time=rows), **changes)


def test_a_fault_with_no_job_and_a_short_period_before_are_told_at_the_top(rendered):
    faults = [UncountedFault("listener-deadlock", "ci/idle", True)]
    said = rendered(review(uncounted_faults=faults, window_before=Window(at(-600), at(0))))
    top = " ".join(said.rpartition("</style>")[2].lower().partition("change first")[0].split())
    assert "listener-deadlock on ci/idle (still holds)" in top
    assert "the data holds only 10m 0s of the period before. in that time, 200 jobs" in top


def test_one_incident_of_many_is_dated_in_a_window_of_several_days():
    row = lost(started_at=at(0), incidents=12)
    assert words.story(row, Window(at(-7 * 86400), at(0))) == (
        f"It was not there. That began on {at(0):%Y-%m-%d}, and is over. It is one of 12 such incidents."
    )


def test_a_change_says_both_how_to_prevent_and_how_to_mend(as_text):
    said = as_text(review()).partition("WHAT IT COST")[0]
    assert "Rotate the secret in place." in said and "Create the secret." in said


def test_the_text_gives_each_remedy_once(as_text):
    rows = [lost(), lost(scale_set="ci/a"), lost(scale_set="ci/b")]
    said = as_text(with_rows(rows)).partition("WHAT IT COST")[2]
    assert said.count("See change 2.") == said.count("Rotate the") == said.count("The same remedy as for ci/a.") == 1


def test_failed_jobs_are_shown_however_little_they_waited(as_text):
    killed = lost("oom-killed", "ci/big", 0, failed_jobs=9, wasted_seconds=7200, at_least=True)
    said = as_text(with_rows([*(lost(scale_set=f"ci/set-{number}") for number in range(12)), killed]))
    assert "ci/big" in said and "adds 2 more rows" in said and "threw away 2h 0m of work" in said
    assert "0s+" not in said


def test_the_costs_fit_a_narrow_terminal(as_text):
    said = as_text(review(), columns=50).partition("WHAT IT COST")[2].partition("WHAT CAPACITY")[0]
    assert max(map(len, said.splitlines())) <= 50
    assert "max-runners-reached on ci/docs lost 20m 0s, before 1m 0s, jobs 3, run 17000000042" in " ".join(said.split())


def test_the_scale_set_whose_limits_matter_most_comes_first():
    busy = replace(capacity("ci/busy"), recommendation=None)
    broken = replace(busy, scale_set="ci/broken", real=Trial(0, 4, 3, 3, 3, 0))
    assert words.by_interest([broken, busy, capacity()]) == [capacity(), busy, broken]


def test_unknown_limits_are_not_shown_as_no_limit():
    unknown = replace(capacity(), real=Trial(None, None, 6, 8, 100, None))
    assert words.trial_rows(unknown)[0] == ["measured", "", "", "6s", "8s", ""]


def test_hostile_text_stays_text(as_text):
    hostile, harmless = (map_text(review(), lambda _, text=text: text) for text in (HOSTILE, "word"))
    assert "\x1b" not in as_text(hostile, verbose=True)
    assert to_html(hostile).count("<") == to_html(harmless).count("<")
    comment = to_markdown(hostile)
    assert [token.type for token in PARSER.parse(comment)] == [one.type for one in PARSER.parse(to_markdown(harmless))]
    for token in tokens(comment):
        assert token.type != "text" or not GITHUB_ACTS_ON.search(token.content)
        assert not token.type.startswith("html") or OWN_HTML.fullmatch(token.content)


def test_the_comment_always_fits_and_says_so():
    risks = [replace(risk(), risk=f"risk-{number}") for number in range(20)]
    many = review(capacity=[capacity()] * 70, risks=replace(review().risks, found=risks))
    comment = to_markdown(map_text(many, lambda _: "😀 " * 600))
    assert len(comment.encode()) < COMMENT_LIMIT
    assert "Some of it is left out" in comment and "Some of it is left out" not in to_markdown(review())


def paths(chart):
    return {shape.name: shape.path for shape in chart.shapes}


def test_stages_are_stacked_to_scale_in_their_slots():
    chart = charts.waits_by_stage(review().window, review().costs.waits)
    assert chart.ticks == ["30m", "15m", "0"]
    assert paths(chart) == {
        "no-capacity": "M0.0 100.00h14.7V33.33h-14.7z",
        "pod-starting": "M0.0 33.33h14.7V0.00h-14.7zM500.0 100.00h14.7V33.33h-14.7z",
    }


def test_one_huge_wait_does_not_flatten_the_others():
    chart = charts.waits_over_time(review().window, [Waits(at(0), 9, 10, 60, []), Waits(at(1800), 1, 5, 21600, [])])
    assert chart.ticks == ["6h", "1h", "10m", "1m", "10s", "0"]
    assert paths(chart) == {
        "95th percentile": "M0.0 60.00H16.7M500.0 0.00H516.7",
        "median": "M0.0 80.00H16.7M500.0 90.00H516.7",
    }


def test_a_line_breaks_where_nothing_was_recorded():
    chart = charts.runners(review().window, capacity().usage)
    assert chart.ticks == ["6", "3", "0"]
    assert paths(chart)["maxRunners"] == "M0.0 33.33H16.7V33.33H33.3M500.0 33.33H516.7"


def test_a_far_limit_is_named_and_does_not_flatten_the_runners():
    chart = charts.runners(review().window, [Usage(at(0), 3, 0, 0, 500)])
    assert (chart.ticks[0], list(paths(chart))) == ("4", ["busy"])
    assert "maxRunners is 500" in chart.title


@pytest.mark.services
@pytest.mark.parametrize("width", [390, 1280])
def test_the_page_draws_its_charts_fits_its_screen_and_asks_for_nothing(browser, tmp_path, width):
    (path := tmp_path / "review.html").write_text(to_html(review()))
    page, trouble = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.goto(path.as_uri())
    assert [chart.is_visible() for chart in page.get_by_role("img").all()] == [True] * 3
    fills = page.locator("path.bars").evaluate_all("bars => bars.map(one => getComputedStyle(one).fill)")
    assert len(set(fills)) == len(fills) == 4
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert trouble == []
