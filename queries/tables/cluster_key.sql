-- Rows that name no cluster are all of one. As text they can be joined, which nulls cannot.
CREATE MACRO cluster_key(cluster) AS coalesce(cluster, '')
