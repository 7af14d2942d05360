"""Gathers the evidence for a question: from a store, from files, from GitHub and from the cluster."""
