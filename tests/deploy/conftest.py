from tests.cluster.conftest import cluster, namespace, new_namespace  # noqa: F401
