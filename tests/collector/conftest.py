import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest

from forensics.cli.options import KubeOptions
from forensics.collector.running.recorder import Assignment
from forensics.collector.running.service import Plan, collect
from forensics.collector.settings import Pace
from tests.collector.fake_cluster import FakeCluster
from tests.lab.collecting import CollectProcess, StoreReader
from tests.lab.manifests import runner_pod

BRISK = Pace(flush=0.2, look_again=0.5, incidents=3600, farewell=10)


@pytest.fixture
def api():
    cluster = FakeCluster()
    yield cluster
    cluster.close()


@pytest.fixture
def kubeconfig(api, tmp_path):
    return api.kubeconfig(tmp_path / "kubeconfig")


@pytest.fixture
def stored(tmp_path):
    return StoreReader(tmp_path / "store")


@pytest.fixture
def pod():
    return runner_pod("ci", "build-x7k2p-runner-9qz4m", "")


@pytest.fixture
def once(kubeconfig, stored):
    def run(*namespaces, pace=None, **options):
        target = KubeOptions(kubeconfig, None, list(namespaces))
        assignment = Assignment(stored.store, target, pace=replace(BRISK, **pace or {}), **options)
        asyncio.run(collect(assignment, Plan(once=True), asyncio.Event()))

    return run


@pytest.fixture
def following(kubeconfig, stored):
    """Collects in this process, at a pace that a test can wait for, until the block ends."""

    @contextmanager
    def run(plan=None, **pace):
        assignment = Assignment(stored.store, KubeOptions(kubeconfig), pace=replace(BRISK, **pace))
        done = threading.Event()

        async def main():
            stop = asyncio.Event()
            asyncio.get_running_loop().run_in_executor(None, done.wait).add_done_callback(lambda _: stop.set())
            await collect(assignment, plan or Plan(), stop)

        with ThreadPoolExecutor(1) as thread:
            result = thread.submit(asyncio.run, main())
            try:
                yield
            finally:
                done.set()
                result.result(60)

    return run


@pytest.fixture
def spawn(kubeconfig, stored):
    started = []

    def run(*arguments, **options):
        started.append(CollectProcess(kubeconfig, stored.path, *arguments, **options))
        return started[-1]

    yield run
    for collector in started:
        collector.kill()
