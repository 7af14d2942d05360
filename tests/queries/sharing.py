"""Many made-up incidents in one store, since each new store takes seconds to digest."""

from tests.queries.scenario import Scenario


def findings_of_each(pastes, folder):
    """Each paste is a file from a cluster of its own, and gets the findings that it leads the evidence of."""
    names = {paste: f"paste-{number}" for number, paste in enumerate(pastes)}
    whole = Scenario(folder)
    for paste, name in names.items():
        scenario = Scenario(folder / name)
        scenario.write(name, 0, paste)
        scenario.save(whole.store, cluster=name)
    # In a store with one scale set at most, all lines are taken to be about that one, whatever their cluster.
    for name in ("idle", "spare"):
        whole.scale_set(name).controller(0, "Created/Reused a runner scale set", "AutoscalingRunnerSet")
    whole.save(cluster="bystanders")
    found = {name: [] for name in names.values()}
    for finding in whole.explain().findings:
        found[finding.evidence[0].source].append(finding)
    return {paste: found[name] for paste, name in names.items()}


class Stories(list):
    """A story acts on the scale set that it is given. It may use the run ID that it is given, and the next nine."""

    def add(self, story):
        self.append(story)
        return story


class Fleet:
    """Plays out all the stories at once, each on a scale set that is named after it."""

    def __init__(self, stories, folder, until):
        self._scenario = Scenario(folder)
        self.run_ids = {story: 10 * number for number, story in enumerate(stories, start=1)}
        for story, run_id in self.run_ids.items():
            story(self.scale_set(story), run_id)
        self._scenario.last_until(until)

    def scale_set(self, story):
        return self._scenario.scale_set(story.__name__.replace("_", "-"))

    def explain(self, story, later_run=0, **question):
        """The answer about the story's run."""
        return self._scenario.explain(self.run_ids[story] + later_run, **question)

    def explain_scale_set(self, story):
        return self._scenario.explain(scale_set=self.scale_set(story).id)
