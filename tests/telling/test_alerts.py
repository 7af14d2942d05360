"""When a message is sent, and when it is not."""

import io
import logging
import time
from dataclasses import replace

import pytest

from forensics.errors import ForensicsError
from forensics.fleet import ScaleSetState
from tests.telling.fleets import COMMAND, Scene, finding, hold, job, link, recovered
from tests.telling.servers import Chat

BEGAN = "The image cannot be pulled (linux in prod-eu)"
ENDED, BACK = f"Recovered: {BEGAN}", f"Back again: {BEGAN}"
UNSCHEDULABLE = "The pod-unschedulable fault (linux in prod-eu)"


@pytest.fixture
def scene(tmp_path, chat):
    return Scene(tmp_path, [chat.notify_url])


def test_500_held_jobs_and_restarts_make_one_message_and_one_end(scene, chat):
    held = hold(finding(), *(job(number, 70 + number // 10, since=number / 1000) for number in range(500)))
    scene.until(4.75, held)
    assert chat.messages == []
    scene.until(5, held)
    assert chat.messages[0]["message"].split("\n\n") == [
        "A pod of linux cannot pull its image (registry.internal/runner:nope). Cause: image-pull-failed, confirmed.",
        '500 jobs of 50 runs wait, the longest for 5m 0s: "build" in run 70 of acme/shop.',
        "Fix now: Correct the image's name.",
        COMMAND,
        link(70, True),
    ]
    scene.restart()
    scene.until(8, held)
    scene.until(9, recovered(finding(), 8))
    assert chat.titles == [BEGAN, ENDED]
    scene.restart()
    scene.until(60, recovered(finding(), 8))
    assert chat.titles == [BEGAN, ENDED]
    assert (scene.folder / "messages.json").read_text() == "[]"


def test_an_incident_that_ends_in_time_is_never_told(scene, chat):
    scene.until(4, hold())
    scene.until(10, recovered(finding(), 4))
    assert chat.messages == []


def test_a_long_absence_does_not_repeat_the_message(scene, chat):
    scene.until(6, hold())
    scene.restart()
    scene.until(3000, hold(), every=90_000)
    assert chat.titles == [BEGAN]


def flap(scene, times, broken, calm):
    for _ in range(times):
        now = (scene.now - job().since).total_seconds() / 60
        scene.until(now + broken, hold(finding(since=now), job()))
        scene.until(now + broken + calm, recovered(finding(since=now), now + broken), job())


def test_a_fault_that_flaps_quickly_is_one_message_though_no_episode_is_long_enough(scene, chat):
    flap(scene, 40, broken=1, calm=0.5)
    assert chat.titles == [BEGAN]


@pytest.mark.parametrize(("broken", "calm"), [(2, 4), (6, 4), (15, 15), (6, 25)])
def test_a_fault_that_flaps_slowly_makes_no_stream_and_is_not_left_as_ended(scene, chat, broken, calm):
    flap(scene, 240 // (broken + calm), broken, calm)
    assert chat.titles == [BEGAN, ENDED, BACK]
    scene.until(280, recovered(finding(), 240))
    assert chat.titles == [BEGAN, ENDED, BACK, ENDED]


def test_a_fault_that_is_back_for_good_is_told_after_ten_minutes(scene, chat):
    scene.until(6, hold())
    scene.until(8, recovered(finding(), 6))
    scene.until(18, hold(finding(since=8)))
    assert chat.titles == [BEGAN, ENDED]
    scene.restart()
    scene.until(19, hold(finding(since=8)))
    assert chat.titles == [BEGAN, ENDED, BACK]


def test_the_same_fault_much_later_is_a_new_incident(scene, chat):
    scene.until(6, hold())
    scene.until(45, recovered(finding(), 6))
    scene.until(50, hold(finding(since=45)))
    assert chat.titles == [BEGAN, ENDED, BEGAN]


@pytest.mark.parametrize(
    ("parts", "options"),
    [
        ([finding()], {}),  # its jobs were cancelled
        ([finding(state="unknown")], {}),
        ([finding(confidence="possible")], {}),
        ([], {}),
        ([recovered(finding(since=-60), -30)], {}),
        ([recovered(finding(), 6)], {"is_current": False}),
    ],
)
def test_an_end_that_is_not_known_is_not_told(scene, chat, parts, options):
    scene.until(6, hold())
    scene.until(40, *parts, **options)
    scene.until(50, hold(finding(), job(2, since=40)))
    assert chat.titles == [BEGAN]


def test_nothing_begins_while_the_cluster_is_not_recorded(scene, chat):
    scene.until(10, hold(), is_current=False)
    assert chat.messages == []
    [warning] = scene.warnings
    assert "the cluster is not being recorded" in warning


def test_an_incident_that_is_no_longer_listed_ends_once_runners_work(scene, chat):
    scene.until(6, hold())
    scene.until(7, scale_sets=[ScaleSetState("linux", 0, 5, [], waiting=0, running=2)])
    assert chat.titles == [BEGAN, ENDED]


def test_an_end_that_was_never_seen_does_not_hide_a_later_incident(scene, chat):
    scene.until(6, hold())
    scene.until(200, finding(state="unknown"), every=60)
    scene.until(206, hold(finding(since=200)))
    assert chat.titles == [BEGAN, BEGAN]


def test_a_refined_cause_is_the_same_outage(scene, chat):
    closer = finding("pod-network-failed")
    scene.until(6, hold())
    scene.until(90, hold(closer))
    scene.until(91, recovered(closer, 90))
    assert chat.titles == [BEGAN, ENDED]


def test_a_later_fault_is_no_refinement_of_one_whose_end_was_never_seen(scene, chat):
    scene.until(6, hold())
    scene.until(200, every=60)
    scene.until(206, hold(finding("pod-unschedulable", since=200)))
    assert chat.titles == [BEGAN, UNSCHEDULABLE]


def test_a_second_cause_on_the_scale_set_is_told_while_the_first_goes_on(scene, chat):
    scene.until(6, hold())
    scene.until(11, finding(), hold(finding("pod-unschedulable", since=6), job()))
    assert chat.titles == [BEGAN, UNSCHEDULABLE]


@pytest.mark.parametrize("is_root", [False, True])
def test_the_root_or_result_of_what_was_told_is_news_only_once_that_has_ended(scene, chat, is_root):
    first = finding(led_to=[] if is_root else ["pod-unschedulable"])
    other = hold(finding("pod-unschedulable", since=1, led_to=[first.cause] if is_root else []), job(2))
    scene.until(5.5, hold(first))
    scene.until(10, hold(first), other)
    assert chat.titles == [BEGAN]
    scene.until(11, recovered(first, 10), other)
    assert chat.titles == [BEGAN, ENDED, UNSCHEDULABLE]
    assert "Still waiting there: 1 job." in chat.messages[1]["message"]


def test_the_pause_between_two_failing_pods_is_no_end(scene, chat):
    flap(scene, 5, broken=6, calm=2)
    assert chat.titles == [BEGAN]


def running(count):
    return {"scale_sets": [ScaleSetState("linux", 0, 5, [], waiting=1, running=count)]}


def test_a_jobs_start_ends_a_fault_that_only_fell_silent_but_an_old_job_does_not(scene, chat):
    scene.until(6, hold(), **running(1))
    scene.until(20, finding(state="unknown"), **running(1))
    assert chat.titles == [BEGAN]
    scene.until(20.25, finding(state="unknown"), job(), **running(2))
    scene.restart()
    scene.until(21, finding(state="unknown"), job(), **running(0))
    assert chat.titles == [BEGAN, ENDED]


@pytest.mark.parametrize("started", [0, 1])
def test_an_end_says_when_no_job_has_proved_it(scene, chat, started):
    scene.until(6, hold())
    scene.until(7, recovered(finding(), 6), **running(started))
    assert ("it may come back" in chat.messages[1]["message"]) == (not started)


def test_one_fault_that_reaches_50_scale_sets_one_by_one_is_one_message(scene, chat):
    faults = [finding(scale_set=f"set-{number:02}", since=number / 2) for number in range(50)]
    for number in range(50):
        scene.until((number + 1) / 2, *map(hold, faults[: number + 1]))
    for number in range(0, 50, 10):
        scene.until(26 + number / 20, *(recovered(one, 25) for one in faults[:number]), *map(hold, faults[number:]))
    scene.until(30, *(recovered(one, 25) for one in faults))
    title = "The image cannot be pulled (set-00, set-01, set-02 and 7 more in prod-eu)"
    assert chat.titles == [title, f"Recovered: {title}"]


def test_a_fault_of_the_controller_is_one_message(scene, chat):
    jobs = [job(number, scale_set=f"set-{number:02}") for number in range(50)]
    scene.until(6, hold(finding("controller-absent", None), jobs[0]))
    scene.until(100, hold(finding("controller-absent", None), *jobs), every=60)
    assert len(chat.messages) == 1


@pytest.mark.parametrize("began", [0, 7])
def test_other_faults_are_told_apart(scene, chat, began):
    others = (
        hold(finding("pod-unschedulable", "gpu")),
        hold(finding(scale_set="arm", since=began, summary="Another image."), job(3, scale_set="arm", since=7)),
    )
    scene.until(7, hold(), others[0])
    scene.until(13, hold(), *others)
    assert [title.partition("(")[2] for title in chat.titles] == [
        f"{name} in prod-eu)" for name in ("linux", "gpu", "arm")
    ]


def test_a_scale_set_that_stays_broken_after_the_named_one_is_told(scene, chat):
    late = hold(finding(scale_set="arm", since=6))
    scene.until(6, hold())
    scene.until(12, hold(), late)
    scene.until(18, recovered(finding(), 12), late)
    assert chat.titles == [BEGAN, ENDED, BEGAN.replace("linux", "arm")]


def test_an_incident_that_holds_nobody_any_more_stands_in_for_no_other(scene, chat):
    scene.until(6, hold())
    scene.until(11, finding(), hold(finding(scale_set="arm", since=6)))
    assert chat.titles == [BEGAN, BEGAN.replace("linux", "arm")]


def test_a_failed_send_is_counted_and_retried_for_that_destination_alone(tmp_path, chat, caplog, monkeypatch):
    caplog.set_level(1)
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log := io.StringIO())])
    with Chat() as failing:
        failing.status = 503
        scene = Scene(tmp_path, [failing.notify_url, chat.notify_url, chat.notify_url])
        scene.until(15, hold(), every=5)
        assert scene.teller.sends["notify", "failed"] == failing.attempts == 7
        assert scene.warnings == [
            "cannot send to notify URL 1 (JSON): it answered 503; it is tried again, so check the URL if this lasts"
        ]
        failing.status = 200
        scene.restart()
        scene.until(16, hold())
    assert failing.titles == chat.titles == [BEGAN]
    assert "s3cret" not in log.getvalue() + (tmp_path / "messages.json").read_text()


def test_a_destination_that_missed_the_beginning_hears_no_end(scene, chat):
    chat.status = 500
    scene.until(6, hold())
    chat.status = 200
    scene.until(20, recovered(finding(), 6))
    assert chat.messages == []


def test_a_destination_that_hangs_stops_no_other(tmp_path, chat, monkeypatch):
    monkeypatch.setattr("forensics.telling.teller._PATIENCE_SECONDS", 0.05)
    with Chat() as hanging:
        hanging.answering.clear()
        scene = Scene(tmp_path, [hanging.notify_url, chat.notify_url])
        scene.until(6, hold())
        deadline = time.monotonic() + 20
        while len(chat.messages) < 2 and time.monotonic() < deadline:
            scene.until((scene.now - job().since).total_seconds() / 60 + 0.01, recovered(finding(), 6), every=1)
            time.sleep(0.005)
        assert (chat.titles, hanging.attempts) == ([BEGAN, ENDED], 1)
        hanging.answering.set()


@pytest.mark.parametrize(
    "damage", [lambda text: text[:40], lambda text: "{}", lambda text: text.replace("false", '"no"')]
)
def test_a_damaged_file_costs_one_warning(scene, chat, damage):
    scene.until(6, hold())
    path = scene.folder / "messages.json"
    path.write_text(damage(path.read_text()))
    scene.restart()
    scene.restart()
    scene.until(8, hold())
    assert (len(scene.warnings), chat.titles) == (1, [BEGAN, BEGAN])


def test_a_folder_that_cannot_be_written_neither_silences_nor_repeats(tmp_path, chat):
    scene = Scene(tmp_path / "gone", [chat.notify_url])
    scene.until(10, hold())
    assert (len(scene.warnings), chat.titles) == (1, [BEGAN])


@pytest.mark.parametrize(
    "url", ["nosuch://s3cret", "s3cret", "slack://s3cret", "https://[s3cret", "pagerduty://s3cret", ""]
)
def test_an_unusable_url_is_refused_without_being_shown(scene, url, capfd):
    scene.settings = replace(scene.settings, notify=[*scene.settings.notify, url])
    with pytest.raises(ForensicsError, match=r"^notify URL 2 .*not one that Apprise can use") as refusal:
        scene.restart()
    assert "s3cret" not in str(refusal.value) + str(capfd.readouterr())
