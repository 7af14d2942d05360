"""Looks at the cluster, and keeps what bears on the question."""

from dataclasses import replace

from forensics.analysis.case import open_case
from forensics.errors import ForensicsError
from forensics.gathering.jobs import gather_run
from forensics.gathering.sources import Look, Sources
from forensics.gathering.stores import writable
from forensics.progress import working
from forensics.question import IN_CLUSTER, Question
from forensics.store.location import Store


def gather_live(store: Store, sources: Sources, look: Look, question: Question) -> Question:
    """GitHub is asked midway: the cluster's objects say where to ask, and its answer says whose logs to read."""
    from forensics.collector.running.live import snapshot

    def choose_scale_sets() -> list[str]:
        nonlocal question
        question = gather_run(store, sources, question)
        return _scale_sets_of(store, question)

    try:
        with working("Looking at the cluster"):
            context, notes = snapshot(
                writable(store),
                look.target,
                cluster=question.cluster,
                redact=sources.redact,
                choose_scale_sets=choose_scale_sets,
            )
    except ForensicsError as error:
        if look.was_asked:
            raise
        raise ForensicsError(f"there is no store and no --from to read, so the cluster was tried: {error}") from error
    if not look.was_asked:
        notes.append(f"What the cluster showed is now kept in {store.address}; to look again, add --live.")
    # With no --cluster, the rows carry the context's own name.
    labelled = context if question.cluster and context != IN_CLUSTER else question.context
    return replace(question, context=labelled, notes=(*question.notes, *notes))


def _scale_sets_of(store: Store, question: Question) -> list[str]:
    if not (question.names_run or question.scale_set or question.runner):
        return []
    with open_case(store, question) as case:
        ((names,),) = case.query("SELECT scale_set_list FROM subject_scope").rows
    return [name.rpartition(":")[2] for name in names]
