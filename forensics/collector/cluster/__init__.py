"""Talks to the cluster: credentials, the read-only API, the kinds to ask for and the containers that a pod reports."""
