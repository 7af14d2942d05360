"""Kubernetes objects, events and GitHub's jobs as rows, and the records in which readers hand them back."""
